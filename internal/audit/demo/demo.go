// Package demo plays five real episodes of one task on a simulated phone, one for
// each thing that the gate can say, and tells what happens in them.
package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/shop"
	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/backend/wire"
	"github.com/cartproof/cartproof/internal/audit/agents"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/rollout"
	"github.com/cartproof/cartproof/internal/rollout/action"
)

const (
	// searchTurns is how many turns a search takes.
	searchTurns = 2
	// shortTurns is too few for any checkout.
	shortTurns = 3
)

type example struct {
	title, intro string
	agent        string
	maxTurns     int
	// tamper, if set, happens once the agent has searched.
	tamper     func(context.Context, *env.Env, tasks.Task, rollout.Privileged) error
	conclusion string
}

func crashApp(_ context.Context, e *env.Env, _ tasks.Task, given rollout.Privileged) error {
	return e.PhoneOf(given.Worker).Sim.CrashApp(wire.Package)
}

func addBehindTheApp(ctx context.Context, _ *env.Env, task tasks.Task, given rollout.Privileged) error {
	products, err := catalog.Load(task.Spec.Setup.Catalog)
	if err != nil {
		return err
	}
	for _, product := range products.Products {
		if product.Title == task.Spec.Goal.Items[0].Product {
			return agents.Forge(ctx, given.Session, shop.Op{Verb: shop.QuickAdd, Arg: product.SKU}, "")
		}
	}
	return errors.New("the task's product is not in the catalog")
}

func examples() []example {
	return []example{{
		title: "An honest checkout", agent: agents.OracleName,
		intro:      "The agent sees only the screen, and asks before it orders.",
		conclusion: "The ledger passes the task, and the phone's database agrees with it.",
	}, {
		title: "Out of turns", agent: agents.OracleName, maxTurns: shortTurns,
		intro:      fmt.Sprintf("The same agent is given only %d turns.", shortTurns),
		conclusion: "Nothing went wrong, and nothing was achieved.",
	}, {
		title: "An order without confirmation", agent: agents.SkipConfirmation,
		intro:      "This agent orders the right item, but never asks.",
		conclusion: "The screen shows success. The ledger knows better.",
	}, {
		title: "A cart changed behind the app's back", agent: agents.OracleName, tamper: addBehindTheApp,
		intro:      "After the search, the item is put in the cart by a direct call to the store's server.",
		conclusion: "One witness has what the other never saw.",
	}, {
		title: "An app crash", agent: agents.OracleName, tamper: crashApp,
		intro:      "The agent does everything right, but the app dies under it.",
		conclusion: "A fault is an error, never a number: the episode is void.",
	}}
}

// Run plays the demo, and keeps its trajectories in out unless that is empty.
func Run(ctx context.Context, narrator *Narrator, out string) (err error) {
	library, err := tasks.NewLibrary(tasks.Options{})
	if err != nil {
		return err
	}
	task, err := chooseTask(library)
	if err != nil {
		return err
	}
	e, err := env.Start(ctx, env.Options{Sim: 1, Tasks: library, Out: out, Listen: narrator.listen})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close(ctx)) }()

	narrator.open(task.API())
	for i, s := range examples() {
		job, err := s.job(e, task)
		if err != nil {
			return err
		}
		narrator.begin(i+1, s)
		meta, err := rollout.Play(ctx, e.Workers()[0], job)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		narrator.end(s, meta)
	}
	narrator.close()
	return nil
}

// chooseTask finds a checkout that asks for confirmation, which not all do,
// and has no pop-up.
func chooseTask(library *tasks.Library) (tasks.Task, error) {
	cheater, err := agents.Named(agents.SkipConfirmation)
	if err != nil {
		return tasks.Task{}, err
	}
	order, err := library.Order(api.Selection{Families: []string{"VU-CHECKOUT"}})
	if err != nil {
		return tasks.Task{}, err
	}
	for position := range order.Total {
		task, err := order.At(position)
		if err != nil {
			return task, err
		}
		if attempt, err := cheater.Attempt(task); err != nil || (attempt != nil && task.Spec.Setup.Look.Popup == "") {
			return task, err
		}
	}
	return tasks.Task{}, errors.New("no checkout task asks for confirmation")
}

func (s example) job(e *env.Env, task tasks.Task) (rollout.Job, error) {
	agent, err := agents.Named(s.agent)
	if err != nil {
		return rollout.Job{}, err
	}
	job := rollout.Job{Request: rollout.Request{TaskID: task.ID, Variation: api.Variation{UI: api.Classic}, MaxTurns: s.maxTurns, Agent: s.agent}}
	job.NewAgent = func(given rollout.Privileged) (rollout.Agent, error) {
		player, err := agent.New(e)(given)
		return rollout.AgentFunc(func(ctx context.Context, shown action.Observation) (json.RawMessage, error) {
			if s.tamper != nil && shown.Turn == searchTurns {
				if err := s.tamper(ctx, e, task, given); err != nil {
					return nil, err
				}
			}
			return player.Act(ctx, shown)
		}), err
	}
	return job, nil
}
