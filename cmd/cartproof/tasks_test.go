package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTasksListsOnlyWhatATrainerMayKnow(t *testing.T) {
	heldout, err := filepath.Abs("../../fixtures/heldout")
	require.NoError(t, err)
	var ids []any
	for line := range strings.Lines(mustSucceed(t, "tasks", "--family", "VU-CHECKOUT", "--tier", "t1", "-n", "3", "--split", "test", "--heldout", heldout)) {
		var fields map[string]any
		require.NoError(t, json.Unmarshal([]byte(line), &fields))
		assert.Len(t, fields, 6, line)
		assert.Len(t, fields["difficulty"], 4, line)
		assert.NotEmpty(t, fields["instruction"])
		ids = append(ids, fields["task_id"])
	}
	assert.Equal(t, []any{"vu-checkout-test-0000", "t1-test-0000", "vu-checkout-test-0001"}, ids)
}

func TestTasksReadsItsEditableOutput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.jsonl")
	editable := mustSucceed(t, "tasks", "-n", "13", "--editable")
	assert.Equal(t, mustSucceed(t, "tasks", "-n", "13", "--editable", "--split", "train-pool"), editable, "copies must not leak evaluation tasks")
	require.NoError(t, os.WriteFile(path, []byte(editable), 0o600))
	assert.Equal(t, editable, mustSucceed(t, "tasks", "--tasks", path, "--editable", "-n", "99"))

	require.NoError(t, os.WriteFile(path, []byte(editable+`{"tier":"t9"}`+"\n"+`{"tire":"t1"}`), 0o600))
	mustRefuse(t, cartproofCommand(t, "tasks", "--tasks", path), "mine.jsonl:14: tier:", "mine.jsonl:15: tire:")
	mustRefuse(t, cartproofCommand(t, "tasks", "--tasks", path, "--split", "eval"), "leave out one")
}

func TestTasksExplainsBadFlags(t *testing.T) {
	mustRefuse(t, cartproofCommand(t, "tasks", "--family", "CHECKOUT"), `no family "CHECKOUT"`, "VU-CHECKOUT")
	mustRefuse(t, cartproofCommand(t, "tasks", "--split", "eval-ood"), "--heldout")
	mustRefuse(t, cartproofCommand(t, "tasks", "-n", "-1"), "-n")
	mustRefuse(t, cartproofCommand(t, "tasks", "products", "teapot"), `"teapot"`)
}

func TestTasksShowsTheCatalog(t *testing.T) {
	assert.Contains(t, mustSucceed(t, "tasks", "products", "--catalog", "ood"), "Guitar")
	assert.Regexp(t, `CP-416002 +Ulmora Juno 910 Cordless Kettle +\$49\.95 .* white,navy`, mustSucceed(t, "tasks", "products", "juno", "kettles"))
}
