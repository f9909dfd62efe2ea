package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/cartproof/cartproof/internal/audit/demo"
)

func newDemoCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch five episodes: +1, 0, -1, a disagreement and a fault",
		Long: `Demo starts the store and a simulated phone, and plays one checkout task five
times, to show each thing that the gate can say. It needs no emulator and no adb.`,
		Example: "  cartproof demo\n  cartproof demo --out trajectories",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			narrator := &demo.Narrator{Out: cmd.OutOrStdout(), Color: isTerminal(cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == ""}
			return demo.Run(cmd.Context(), narrator, out)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "keep the trajectories in `DIR`")
	return cmd
}
