//go:build interop

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// types names what the schema says of each kind of panel. It is published as TypeScript,
// so the compiler does the checking. Plain turns its enums into the strings that JSON has.
const types = `
import type { FieldConfig } from "@grafana/schema";
import type * as stat from "@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen.js";
import type * as timeseries from "@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen.js";
type Plain<T> = T extends string ? ` + "`${T}`" + ` : T extends object ? { [K in keyof T]: Plain<T[K]> } : T;
type Panel<Options, Custom> = Plain<{ options: Options, fieldConfig: { defaults: Omit<FieldConfig, "custom"> & { custom?: Custom }, overrides: [] } }>;
type Panels = { stat: Panel<stat.Options, never>, timeseries: Panel<timeseries.Options, timeseries.FieldConfig> };
`

func TestInteropPanelsMatchGrafanasSchema(t *testing.T) {
	modules := os.Getenv("CARTPROOF_NODE_MODULES")
	require.NotEmpty(t, modules, "set CARTPROOF_NODE_MODULES as .ci/run does")
	dir := t.TempDir()
	require.NoError(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	node := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "node", args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		return strings.TrimSpace(string(output)), err
	}

	compose, err := os.ReadFile("../../compose.yml")
	require.NoError(t, err)
	image := regexp.MustCompile(`grafana/grafana:(\S+)`).FindSubmatch(compose)
	require.NotNil(t, image)
	text, err := os.ReadFile("../dashboards/cartproof.json")
	require.NoError(t, err)
	var board struct {
		SchemaVersion int
		Panels        []struct {
			Type                 string
			Options, FieldConfig json.RawMessage
		}
	}
	require.NoError(t, json.Unmarshal(text, &board))

	published, err := node("-p", `require("@grafana/schema/package.json").version + " " + require("@grafana/schema").defaultDashboard.schemaVersion`)
	require.NoError(t, err, published)
	assert.Equal(t, fmt.Sprintf("%s %d", image[1], board.SchemaVersion), published, "Grafana's version and its schemaVersion")

	source := types
	for _, p := range board.Panels {
		if p.Type != "row" {
			source += fmt.Sprintf("({ options: %s, fieldConfig: %s }) satisfies Panels[%q];\n", p.Options, p.FieldConfig, p.Type)
		}
	}
	// Each of these must be refused, or the types have come to allow anything.
	for _, wrong := range []string{
		`({ mode: "", sort: "none" }) satisfies Panels["timeseries"]["options"]["tooltip"]`,
		`({ fillOpacty: 1 }) satisfies Panels["timeseries"]["fieldConfig"]["defaults"]["custom"]`,
		`"" satisfies Panels["stat"]["options"]["orientation"]`,
	} {
		source += "// @ts-expect-error\n" + wrong + ";\n"
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "panels.ts"), []byte(source), 0o644))
	problems, err := node("node_modules/typescript/bin/tsc", "--noEmit", "--strict", "--skipLibCheck", "--lib", "es2020", "--module", "preserve", "panels.ts")
	require.NoError(t, err, problems)
}
