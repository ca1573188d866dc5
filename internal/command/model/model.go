// Package model holds the commands that add, show and remove the model for search by meaning.
package model

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"cairn/internal/analysis/embedding"
	"cairn/internal/base/safefile"
	"cairn/internal/command"
	"cairn/internal/project"
	"cairn/internal/project/render"
)

// Command declares model. progress, which may be nil, is told how many KiB of a download have come.
func Command(progress func(done, total int)) command.Command {
	var source string
	return command.Command{
		Use: "model", Short: "Add or remove the optional model that lets context search by meaning",
		Sub: []command.Command{{
			Use:   "add NAME|DIR",
			Short: "Take a Model2Vec model from a folder, or fetch one from Hugging Face by its name",
			Long: "This is the only command that uses the network. HF_ENDPOINT names another hub than " + publicHub +
				". The model serves all your projects, and replaces the one that was added before.",
			Example:   "  cairn model add minishlab/potion-code-16M",
			Args:      []command.Arg{{Name: "source", Value: &source, From: command.Positional, Required: true}},
			NoProject: true,
			Run: func(ctx context.Context, _ *project.Project) (render.Result, error) {
				return add(ctx, source, progress)
			},
		}, {
			Use: "status", Short: "Say which model is in use", NoProject: true,
			Run: func(context.Context, *project.Project) (render.Result, error) { return status() },
		}, {
			Use: "remove", Short: "Delete the model, and search by words alone", NoProject: true,
			Run: func(context.Context, *project.Project) (render.Result, error) { return Result{}, remove() },
		}},
	}
}

// Result names the model that is in use after the command, or none.
type Result struct {
	Model *Model `json:"model"`
}

// Model describes an installed model.
type Model struct {
	Name       string `json:"name"`
	Path       string `json:"path"`
	Tokens     int    `json:"tokens"`
	Dimensions int    `json:"dimensions"`
}

// Text implements render.Result.
func (a Result) Text() string {
	if a.Model == nil {
		return "no model: context searches by words alone\n"
	}
	return fmt.Sprintf("context also searches by meaning, with %s (%d tokens, %d dimensions)\nstored in %s\n",
		render.Visible(a.Model.Name), a.Model.Tokens, a.Model.Dimensions, render.Path(a.Model.Path))
}

func status() (Result, error) {
	m, err := embedding.Installed()
	if m == nil {
		return Result{}, err
	}
	path, err := embedding.Path()
	return Result{&Model{Name: m.Name, Path: path, Tokens: m.Tokens, Dimensions: m.Dimensions}}, err
}

func remove() error {
	path, err := embedding.Path()
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}

func add(ctx context.Context, source string, progress func(done, total int)) (Result, error) {
	read := func(file string) ([]byte, error) { return download(ctx, source, file, progress) }
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		read = func(file string) ([]byte, error) { return readFile(filepath.Join(source, file)) }
	} else if !regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`).MatchString(source) {
		return Result{}, project.Usagef("%q is no folder; give a model's folder, or its name as OWNER/NAME", source)
	}
	tokenizer, err := read(embedding.TokenizerFile)
	if err != nil {
		return Result{}, err
	}
	weights, err := read(embedding.WeightsFile)
	if err != nil {
		return Result{}, err
	}
	m, err := embedding.Convert(source, tokenizer, weights)
	if err != nil {
		return Result{}, fmt.Errorf("cannot use %s: %w", source, err)
	}
	path, err := embedding.Path()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = safefile.At(filepath.Dir(path)).Write(filepath.Base(path), m.Encode())
	}
	if err != nil {
		return Result{}, err
	}
	return status()
}

var errTooLarge = fmt.Errorf("it is larger than %d MiB; choose a smaller model", embedding.MaxFileSize>>20)

// readFile follows links, since Hugging Face's own cache is made of them.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf(
			"%w; a model's folder has %s and %s",
			err,
			embedding.TokenizerFile,
			embedding.WeightsFile,
		)
	}
	if info.Size() > embedding.MaxFileSize {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	return os.ReadFile(path)
}
