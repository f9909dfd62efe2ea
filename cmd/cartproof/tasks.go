package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/backend/catalog"
	"github.com/cartproof/cartproof/backend/tasks"
)

func newTasksCommand() *cobra.Command {
	var flags taskFlags
	var count int
	var editable bool
	cmd := &cobra.Command{
		Use:   "tasks",
		Short: "List tasks as JSON Lines, or check a file of your own",
		Long: `Print a line for each task, with its task_id and instruction. The same flags give
the same tasks, in the same order, as they do in run. With neither --family nor
--tier, all kinds take turns.

With --tasks, every line of the file is first put through the generator's own
rejection rules. A listing is itself a valid file, so grep can pick out a subset.`,
		Example: `  cartproof tasks --family VU-CHECKOUT -n 5
  cartproof tasks --tier t1,t2 --split train-pool --seed 7 -n 1000
  cartproof tasks --tier t4 -n 3 --editable > mine.jsonl
  cartproof tasks --tasks mine.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if count < 0 {
				return errors.New("-n must not be negative; leave it out to list every task")
			}
			if editable && flags.selection.Split == "" && flags.sources.File == "" {
				// Copies are mostly made to train on, and one of an evaluation task cannot be.
				flags.selection.Split = tasks.TrainPool
			}
			library, err := flags.library()
			if err != nil {
				return err
			}
			order, err := library.Order(flags.selection)
			if err != nil {
				return err
			}
			if count > order.Total {
				fmt.Fprintf(cmd.ErrOrStderr(), "The selection has only %d tasks.\n", order.Total)
			} else if cmd.Flags().Changed("number") {
				order.Total = count
			}
			return printTasks(cmd, order, editable)
		},
	}
	flags.register(cmd)
	flags.registerLevel(cmd)
	cmd.Flags().IntVarP(&count, "number", "n", 0, "how many tasks to list (default all)")
	cmd.Flags().BoolVar(&editable, "editable", false, "print each task's goal and start state, to edit and pass to --tasks; the default split is then train-pool")
	cmd.AddCommand(newTaskProductsCommand())
	return cmd
}

func printTasks(cmd *cobra.Command, order tasks.Sequence, editable bool) (err error) {
	out := bufio.NewWriter(cmd.OutOrStdout())
	// Whole lines are written even when the listing is cut short.
	defer func() { err = cmp.Or(err, out.Flush()) }()
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for position := range order.Total {
		task, err := order.At(position)
		if err != nil {
			return err
		}
		if task.Split == tasks.FileSplit && tasks.IsEvaluation(task.API()) {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s shares a product series, query or catalog with an evaluation split, so export leaves it out.\n", task.ID)
		}
		var line any = task.Summary()
		if editable {
			line = task.Definition()
		}
		if err := cmp.Or(cmd.Context().Err(), encoder.Encode(line)); err != nil {
			return err
		}
	}
	return nil
}

func newTaskProductsCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "products [WORD...]",
		Short: "Search the catalog, to write tasks of your own",
		Long: `Print the products that have every word, with the titles, SKUs, variants and
specs that a task may name. Without words, print the kinds of product and their brands.`,
		Example: `  cartproof tasks products
  cartproof tasks products cordless kettle`,
		RunE: func(cmd *cobra.Command, words []string) error {
			c, err := catalog.Load(name)
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			query := strings.Join(words, " ")
			if len(words) == 0 {
				printProductKinds(table, c.Kinds)
			} else if found := c.Search(catalog.Query{Text: query}); found.Exact {
				printProducts(table, found.Products)
			} else {
				return fmt.Errorf("no product has every word of %q; 'cartproof tasks products' lists the kinds and brands", query)
			}
			return table.Flush()
		},
	}
	cmd.Flags().StringVar(&name, "catalog", catalog.Main, "the catalog: main or ood")
	return cmd
}

func printProductKinds(table io.Writer, kinds []*catalog.Kind) {
	fmt.Fprintln(table, "CATEGORY\tKIND\tFEATURES\tBRANDS")
	for _, kind := range kinds {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", kind.Category, kind.Name, strings.Join(kind.Features, ", "), strings.Join(kind.Brands, ", "))
	}
}

func printProducts(table io.Writer, products []*catalog.Product) {
	fmt.Fprintln(table, "SKU\tTITLE\tPRICE\tRATING\tREVIEWS\tPRIME\tVARIANTS\tSPECS")
	for _, p := range products {
		var options, specs []string
		for _, option := range p.Options {
			options = append(options, strings.Join(option.Values, ","))
		}
		for _, spec := range p.Specs {
			specs = append(specs, spec.Name+": "+spec.Text())
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%t\t%s\t%s\n", p.SKU, p.Title, p.Price, p.Rating, p.Reviews, p.Prime,
			cmp.Or(strings.Join(options, " / "), "-"), strings.Join(specs, "; "))
	}
}
