package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cartproof/cartproof/android"
	"github.com/cartproof/cartproof/internal/device/driver"
	"github.com/cartproof/cartproof/internal/rollout/profile"
	"github.com/cartproof/cartproof/uitree"
)

func newUICommand() *cobra.Command {
	var (
		device          deviceFlags
		file, name, jar string
		asJSON          bool
	)
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Show a device's screen as an agent reads it",
		Long: `Print the elements on the screen, one a line, with the index that an action uses.
With --file, read a saved dump of uiautomator, Appium or uiautomator2 instead.

--json prints one object. Its "elements" are the same list with bounds and flags,
and its "nodes" are every node under the root, flat, in document order.`,
		Example: `  cartproof ui -s emulator-5554
  cartproof ui --file window_dump.xml --json | jq '.nodes[] | select(.clickable)'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var tree *uitree.Tree
			if cmd.Flags().Changed("file") {
				tree, err = uiParseText(cmd, file, uiParseDump)
			} else {
				tree, err = uiDump(cmd, device, name, jar)
			}
			if err != nil {
				return err
			}
			return uiPrint(cmd, tree, asJSON)
		},
	}
	device.register(cmd)
	cmd.Flags().StringVar(&file, "file", "", "read a saved dump, or stdin for -")
	registerDriverFlags(cmd, &name, &jar)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print elements and nodes as JSON")
	cmd.MarkFlagsMutuallyExclusive("file", "uiautomator2")
	cmd.MarkFlagsMutuallyExclusive("file", "driver")
	cmd.MarkFlagsMutuallyExclusive("file", "serial")
	return cmd
}

// uiParseText parses the text of a --file, which PowerShell saves as UTF-16.
func uiParseText[T any](cmd *cobra.Command, path string, parse func(io.Reader) (T, error)) (parsed T, err error) {
	source, name := cmd.InOrStdin(), "stdin"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return parsed, fmt.Errorf("cannot read --file: %w", err)
		}
		defer file.Close()
		source, name = file, path
	}
	if parsed, err = parse(transform.NewReader(source, unicode.BOMOverride(unicode.UTF8.NewDecoder()))); err != nil {
		return parsed, fmt.Errorf("%s: %w", name, err)
	}
	return parsed, nil
}

func uiParseDump(text io.Reader) (*uitree.Tree, error) {
	dump, err := io.ReadAll(io.LimitReader(text, uitree.MaxSize+1))
	if err != nil {
		return nil, err
	}
	return uitree.Parse(dump)
}

func uiDump(cmd *cobra.Command, flags deviceFlags, name, jar string) (*uitree.Tree, error) {
	if err := driver.CheckChoice(name, jar); err != nil {
		return nil, err
	}
	device, err := flags.open(cmd.Context())
	if err != nil {
		return nil, err
	}
	defer device.Close()
	reading, err := driver.ReadOnce(cmd.Context(), device, name, android.Server(), jar)
	if reading.Fallback != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "using the stock driver in place of the builtin one:", oneLine(reading.Fallback.Error()))
	}
	if errors.Is(err, uitree.ErrNoTree) {
		err = fmt.Errorf("%w; 'cartproof doctor' says how to fix it", err)
	}
	return reading.Tree, err
}

func uiPrint(cmd *cobra.Command, tree *uitree.Tree, asJSON bool) error {
	// An agent is not shown the store's marker, so it must not take an index here.
	store := profile.Default()
	elements := tree.Elements(tree.First(uitree.Selector{Package: store.App.Package, ID: store.Marker.ResourceID}))
	if asJSON {
		return uiEncoder(cmd).Encode(struct {
			Rotation int              `json:"rotation"`
			Elements []uitree.Element `json:"elements"`
			Nodes    []*uitree.Node   `json:"nodes"`
		}{tree.Rotation, elements, tree.Nodes()})
	}
	if len(elements) == 0 {
		cmd.PrintErrln("The screen has nothing to read or tap; --json lists its nodes.")
		return nil
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), uitree.Compact(elements))
	return err
}

// uiEncoder writes JSON Lines to stdout.
func uiEncoder(cmd *cobra.Command) *json.Encoder {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	return encoder
}
