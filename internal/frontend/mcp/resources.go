package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"cairn/internal/analysis/health/reports"
	"cairn/internal/analysis/memory/document"
	"cairn/internal/command/analyze"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

func (s *server) addResources(protocol *sdk.Server) {
	add := func(folder, name, media, description string, read func(context.Context, *project.Project) (string, error)) {
		uri := "cairn://" + folder + "/" + name
		protocol.AddResource(&sdk.Resource{URI: uri, Name: name, MIMEType: media, Description: description},
			func(ctx context.Context, r *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
				options, question := s.locate(ctx, r, r.Session, r.Params.InputResponses)
				if question != nil {
					return &sdk.ReadResourceResult{InputRequests: question}, nil
				}
				text, err := open(ctx, options, func(p *project.Project) (string, error) { return read(ctx, p) })
				if err != nil {
					return nil, err
				}
				return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: uri, MIMEType: media,
					Text: text}}}, nil
			})
	}
	for _, kind := range document.Main() {
		add("memory", kind.Name, "text/markdown", "The shared memory's "+kind.Name+" document",
			func(ctx context.Context, p *project.Project) (string, error) {
				shown, err := p.Memory(ctx).Show(kind.Name)
				return render.Visible(shown.Content), err
			})
	}
	for _, name := range reports.Names {
		add("health", name, "application/json", "The health report "+name+", brought up to date",
			func(ctx context.Context, p *project.Project) (string, error) {
				return analyze.File(ctx, p, name)
			})
	}
}
