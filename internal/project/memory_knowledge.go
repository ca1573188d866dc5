package project

import (
	"context"

	"cairn/internal/analysis/memory"
	"cairn/internal/project/render"
)

// Knowledge stores the edges or flows in data, a JSON object or list. With nil it lists those that are stored.
func (p *Project) Knowledge(ctx context.Context, kind string, data *string) (render.Result, error) {
	if kind != "edges" && kind != "flows" {
		return nil, Usagef("unknown type %q; use edges or flows", kind)
	}
	return withRecords(ctx, p, data != nil, func(m *memory.Memory) (render.Result, error) {
		switch {
		case data != nil && kind == "edges":
			learned, err := m.LearnEdges(ctx, *data)
			return render.Learned{Type: kind, Learned: learned}, err
		case data != nil:
			learned, err := m.LearnFlows(ctx, *data)
			return render.Learned{Type: kind, Learned: learned}, err
		case kind == "edges":
			edges, err := m.Edges()
			return render.KnownEdges{Type: kind, Edges: edges}, err
		}
		flows, err := m.Flows()
		return render.KnownFlows{Type: kind, Flows: flows}, err
	})
}

// EnterPhase begins a phase of a slice of work, if the one before it has passed.
func (p *Project) EnterPhase(ctx context.Context, slice, phase string) (render.Transition, error) {
	done, err := withRecords(ctx, p, true, func(m *memory.Memory) (memory.Transition, error) { return m.Enter(ctx, slice, phase) })
	return render.Transition(done), err
}

// Gate records a phase's result.
func (p *Project) Gate(ctx context.Context, gate memory.Gate) (render.Transition, error) {
	done, err := withRecords(ctx, p, true, func(m *memory.Memory) (memory.Transition, error) { return m.Gate(ctx, gate) })
	return render.Transition(done), err
}

// Reconcile says whether a slice has passed every gate.
func (p *Project) Reconcile(ctx context.Context, slice string) (render.Reconciled, error) {
	return withRecords(ctx, p, false, func(m *memory.Memory) (render.Reconciled, error) {
		log, err := m.PhaseLog(slice)
		return render.NewReconciled(slice, log.Chain()), err
	})
}

// PhaseStatus gives the events of one slice, or for "" how far each has come.
func (p *Project) PhaseStatus(ctx context.Context, slice string) (render.Result, error) {
	return withRecords(ctx, p, false, func(m *memory.Memory) (render.Result, error) {
		if slice == "" {
			slices, err := m.Slices()
			return render.Slices{Slices: slices}, err
		}
		log, err := m.PhaseLog(slice)
		return render.SliceEvents{Slice: slice, CurrentPhase: log.Chain().Current(), Events: log}, err
	})
}
