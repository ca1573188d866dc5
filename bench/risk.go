package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"cairn/bench/harness"
	"cairn/internal/analysis/health"
)

func riskCommand() *cobra.Command {
	var checkouts, write string
	var years []int
	cmd := &cobra.Command{
		Use:   "risk --checkouts FOLDER REPOSITORY...",
		Short: "Rate files on the first day of a year, and see which were fixed in it; cross-validated by repository",
		Args:  cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, repositories []string) error {
			var cases []riskCase
			for _, repository := range repositories {
				for _, year := range years {
					dir := filepath.Join(checkouts, fmt.Sprint(harness.RepositoryName(repository), "-", year))
					c, err := readRiskCase(cmd.Context(), repository, dir, year)
					if err != nil {
						return err
					}
					if c.canBeJudged() {
						cases = append(cases, c)
					}
				}
			}
			if len(cases) == 0 {
				return errors.New("no repository has enough files with and without a fix in those years")
			}
			crossValidateRisk(cases)
			if write == "" {
				return nil
			}
			model, _ := json.MarshalIndent(fitRisk(cases), "", "  ") // It holds only numbers.
			return os.WriteFile(write, append(model, '\n'), 0o644)
		},
	}
	cmd.Flags().StringVar(&checkouts, "checkouts", "", "the `FOLDER` that keeps the old checkouts between runs")
	cmd.Flags().StringVar(&write, "write", "", "write the model, fitted to all, to `FILE`")
	cmd.Flags().IntSliceVar(&years, "years", []int{2020, 2022}, "the years to foretell")
	_ = cmd.MarkFlagRequired("checkouts")
	return cmd
}

// canBeJudged asks for five files with a fix and five without.
func (c riskCase) canBeJudged() bool {
	fixed := 0
	for _, file := range c.Files {
		fixed += count(file.Fixes > 0)
	}
	return min(fixed, len(c.Files)-fixed) >= 5
}

func crossValidateRisk(cases []riskCase) {
	fmt.Println("| repository | year | files | AUC: risk | lines | changes | fixes in a fifth of the lines: risk | " +
		"lines | changes |\n|---|---|---|---|---|---|---|---|---|")
	var sums [6]float64
	var model health.RiskModel
	for i, c := range cases {
		if i == 0 || cases[i-1].Repository != c.Repository {
			model = fitRisk(slices.DeleteFunc(slices.Clone(cases), func(o riskCase) bool {
				return o.Repository == c.Repository
			}))
		}
		var row [6]float64
		for j, score := range []func(riskFile) float64{
			func(f riskFile) float64 { return health.Round(10*model.Chance(f.Signals), 2) },
			func(f riskFile) float64 { return float64(f.Lines) },
			func(f riskFile) float64 { return float64(f.Changes) },
		} {
			row[j] = c.auc(score)
			row[3+j] = c.fixesInFifth(score)
		}
		fmt.Printf("| %s | %d | %d |", c.Repository, c.Year, len(c.Files))
		for j, value := range row {
			fmt.Printf(" %.1f |", value)
			sums[j] += value / float64(len(cases))
		}
		fmt.Println()
	}
	fmt.Printf("| mean of %d | | | %.1f | %.1f | %.1f | %.1f | %.1f | %.1f |\n", len(cases), sums[0], sums[1], sums[2],
		sums[3], sums[4], sums[5])
}

// auc is the percentage of pairs of a fixed and another file in which the fixed one scores higher. A tie is half.
func (c riskCase) auc(score func(riskFile) float64) float64 {
	var fixed, others []float64
	for _, file := range c.Files {
		if file.Fixes > 0 {
			fixed = append(fixed, score(file))
		} else {
			others = append(others, score(file))
		}
	}
	halves := 0
	for _, a := range fixed {
		for _, b := range others {
			halves += 1 + cmp.Compare(a, b)
		}
	}
	return 50 * float64(halves) / float64(len(fixed)*len(others))
}

// fixesInFifth is the percentage of all fixes in the top files that hold a fifth of the lines. The file that
// crosses that mark counts in part.
func (c riskCase) fixesInFifth(score func(riskFile) float64) float64 {
	files := slices.Clone(c.Files)
	slices.SortStableFunc(files, func(a, b riskFile) int { return cmp.Compare(score(b), score(a)) })
	var room, all, found float64
	for _, file := range files {
		room += float64(file.Lines) / 5
		all += float64(file.Fixes)
	}
	for _, file := range files {
		found += float64(file.Fixes) * min(1, max(0, room)/float64(max(1, file.Lines)))
		room -= float64(file.Lines)
	}
	return 100 * found / all
}

// fitRisk fits a logistic regression by coordinate descent. Each case weighs the same and has a bias of its own,
// since projects differ in how often they say "fix"; the model gets their mean.
func fitRisk(cases []riskCase) health.RiskModel {
	const rounds, decay = 60, 0.002
	model := health.RiskModel{Weights: health.Signals{}}
	tables := make([]riskTable, len(cases))
	for i, c := range cases {
		tables[i] = newRiskTable(c)
	}
	for range rounds {
		for j, name := range health.SignalNames {
			slope := decay * model.Weights[name] * float64(len(cases))
			curve := decay * float64(len(cases))
			for _, table := range tables {
				s, c := table.derivatives(table.columns[j])
				slope += s
				curve += c
			}
			model.Weights[name] -= slope / curve
			for _, table := range tables {
				table.shift(table.columns[j], -slope/curve)
			}
		}
		for i := range tables {
			slope, curve := tables[i].derivatives(tables[i].ones)
			tables[i].bias -= slope / curve
			tables[i].shift(tables[i].ones, -slope/curve)
		}
	}
	for _, table := range tables {
		model.Bias += table.bias / float64(len(tables))
		for j, name := range health.SignalNames {
			model.Bias -= model.Weights[name] * table.means[j] / float64(len(tables))
		}
	}
	model.Bias = health.Round(model.Bias, 3)
	for name, weight := range model.Weights {
		model.Weights[name] = health.Round(weight, 3)
	}
	return model
}

// riskTable is one case while it is fitted. Each signal's column is centred, which makes the descent quick.
type riskTable struct {
	columns                  [][]float64
	means, ones, fixed, sums []float64
	bias                     float64
}

func newRiskTable(c riskCase) riskTable {
	t := riskTable{ones: slices.Repeat([]float64{1}, len(c.Files)), sums: make([]float64, len(c.Files))}
	for _, file := range c.Files {
		t.fixed = append(t.fixed, float64(count(file.Fixes > 0)))
	}
	for _, name := range health.SignalNames {
		mean := 0.0
		for _, file := range c.Files {
			mean += file.Signals[name] / float64(len(c.Files))
		}
		column := make([]float64, len(c.Files))
		for i, file := range c.Files {
			column[i] = file.Signals[name] - mean
		}
		t.columns = append(t.columns, column)
		t.means = append(t.means, mean)
	}
	return t
}

// derivatives are the first and second of the mean loss by a column's weight.
func (t riskTable) derivatives(column []float64) (slope, curve float64) {
	for i, x := range column {
		chance := 1 / (1 + math.Exp(-t.sums[i]))
		slope += (chance - t.fixed[i]) * x
		curve += chance * (1 - chance) * x * x
	}
	return slope / float64(len(column)), curve / float64(len(column))
}

func (t riskTable) shift(column []float64, by float64) {
	for i, x := range column {
		t.sums[i] += by * x
	}
}
