package manifest

import (
	"strings"
	"sync"
	"unicode"
)

// frameworkTable has one framework to a cell: the dependency that shows it, and its name.
const frameworkTable = `
react=React next=Next.js vue=Vue nuxt=Nuxt svelte=Svelte @sveltejs/kit=SvelteKit @angular/core=Angular solid-js=Solid
  astro=Astro
react-native=React_Native electron=Electron express=Express fastify=Fastify koa=Koa hono=Hono @nestjs/core=NestJS
  prisma=Prisma
tailwindcss=Tailwind vite=Vite webpack=webpack jest=Jest vitest=Vitest mocha=Mocha @playwright/test=Playwright
  cypress=Cypress
django=Django flask=Flask fastapi=FastAPI sqlalchemy=SQLAlchemy celery=Celery pydantic=Pydantic numpy=NumPy
  pandas=pandas
torch=PyTorch tensorflow=TensorFlow pytest=pytest
github.com/gin-gonic/gin=Gin github.com/labstack/echo=Echo github.com/gofiber/fiber=Fiber github.com/go-chi/chi=chi
github.com/spf13/cobra=Cobra google.golang.org/grpc=gRPC gorm.io/gorm=GORM github.com/stretchr/testify=testify
tokio=Tokio axum=Axum actix-web=Actix_Web rocket=Rocket serde=Serde clap=clap bevy=Bevy tauri=Tauri
org.springframework.boot=Spring_Boot io.quarkus=Quarkus io.ktor=Ktor junit=JUnit org.junit.jupiter=JUnit
  com.android.application=Android
rails=Rails sinatra=Sinatra rspec=RSpec laravel/framework=Laravel symfony/framework-bundle=Symfony
  phpunit/phpunit=PHPUnit
microsoft.net.sdk.web=ASP.NET_Core xunit=xUnit nunit=NUnit`

var frameworks = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for cell := range strings.FieldsSeq(frameworkTable) {
		dependency, name, _ := strings.Cut(cell, "=")
		table[dependency] = strings.ReplaceAll(name, "_", " ")
	}
	return table
})

// uses takes a dependency's name, which may be followed by a version in any ecosystem's spelling.
func (d *detector) uses(requirement string) {
	name := strings.ToLower(strings.TrimSpace(requirement))
	rest := ""
	if end := strings.IndexAny(name, " <>=!~[;:"); end >= 0 {
		name, rest = name[:end], name[end:]
	}
	// Manifests that are programs also hold comments, code and prose.
	const letters = "abcdefghijklmnopqrstuvwxyz@"
	prose := len(rest) > 1 && rest[0] == ' ' && unicode.IsLetter(rune(rest[1]))
	if strings.IndexAny(name, letters) == 0 && strings.Trim(name, letters+"0123456789._/-") == "" && !prose {
		d.Dependencies = append(d.Dependencies, name)
	}
	if framework := frameworks()[name]; framework != "" {
		d.Frameworks = append(d.Frameworks, framework)
	}
}

func usesKeys[V any](d *detector, tables ...map[string]V) {
	for _, table := range tables {
		for name := range table {
			d.uses(name)
		}
	}
}

// quoted returns the strings in quotes on one line of a manifest that is a program.
func quoted(line string) []string {
	var found []string
	for {
		start := strings.IndexAny(line, `"'`)
		if start < 0 {
			return found
		}
		text, rest, closed := strings.Cut(line[start+1:], line[start:start+1])
		if !closed {
			return found
		}
		found = append(found, text)
		line = rest
	}
}
