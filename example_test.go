package cartproof_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/cartproof/cartproof"
)

// An agent is a function from an observation to an action. This one only scrolls.
func Example() {
	ctx := context.Background()
	env, err := cartproof.Start(ctx, cartproof.Config{Sim: 1})
	if err != nil {
		log.Fatal(err)
	}
	defer env.Close()

	agent := func(context.Context, cartproof.Observation) (cartproof.Action, error) {
		return cartproof.Scroll("down"), nil
	}
	tasks, err := env.Tasks(ctx, cartproof.Selection{Tiers: []string{"t1"}, N: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, task := range tasks {
		verdict, err := env.Run(ctx, task.ID, cartproof.Options{}, agent)
		if fault, ok := errors.AsType[*cartproof.Fault](err); ok {
			fmt.Println(task.ID, "is void:", fault.Code)
			continue
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(task.ID, verdict.Reward, verdict.Outcome)
	}
	// Output:
	// t1-train-pool-0000 0 truncated
	// t1-train-pool-0001 0 truncated
}

// A task of your own, played step by step.
func ExampleEnv_Reset() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	const product = "Fenlor Pulse 120 Automatic Feeder"
	file := filepath.Join(dir, "tasks.jsonl")
	task := `{"task_id": "feeder", "tier": "t1", "items": [{"product": "` + product + `"}], "ask": "capacity"}`
	if err := os.WriteFile(file, []byte(task), 0o600); err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	env, err := cartproof.Start(ctx, cartproof.Config{TaskFile: file})
	if err != nil {
		log.Fatal(err)
	}
	defer env.Close()
	episode, err := env.Reset(ctx, "feeder", cartproof.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer episode.Close()

	// last returns the last element on the screen whose text begins so.
	last := func(prefix string) (index int, text string) {
		for _, element := range episode.Observation().Elements {
			if strings.HasPrefix(element.Text, prefix) {
				index, text = element.Index, element.Text
			}
		}
		return index, text
	}
	step := func(action cartproof.Action) *cartproof.Verdict {
		_, verdict, err := episode.Step(ctx, action)
		if err != nil {
			log.Fatal(err)
		}
		return verdict
	}
	search, _ := last("Search")
	step(cartproof.InputText(search, product))
	result, _ := last(product)
	step(cartproof.Click(result))
	_, capacity := last("Capacity")
	verdict := step(cartproof.Answer(capacity))
	fmt.Println(capacity, verdict.Reward, verdict.Outcome)
	// Output: Capacity: 5,100 ml 1 success
}

func ExampleTrajectories() {
	out, err := os.MkdirTemp("", "trajectories")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(out)
	ctx := context.Background()
	env, err := cartproof.Start(ctx, cartproof.Config{Out: out})
	if err != nil {
		log.Fatal(err)
	}
	defer env.Close()
	episode, err := env.Reset(ctx, "t4-train-pool-0000", cartproof.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if _, _, err := episode.Step(ctx, "I would tap the search bar."); err != nil {
		log.Fatal(err)
	}
	episode.Close()

	for trajectory, err := range cartproof.Trajectories(out) {
		if err != nil {
			log.Fatal(err)
		}
		step := trajectory.Steps[1]
		fmt.Println(trajectory.Task.ID, trajectory.Fault.Code)
		fmt.Printf("%q is invalid: %t\n", step.Action, step.InvalidAction != "")
	}
	// Output:
	// t4-train-pool-0000 RELEASED
	// "I would tap the search bar." is invalid: true
}
