package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cartproof/cartproof/backend/tasks"
	"github.com/cartproof/cartproof/internal/env"
	"github.com/cartproof/cartproof/internal/server"
	"github.com/cartproof/cartproof/internal/testkit/servertest"
)

func TestAResetServesTheTrainPoolUnlessToldOtherwise(t *testing.T) {
	s := withPhones(t, 5)
	assert.Equal(t, tasks.TrainPool, s.Reset(servertest.Object{}).Split)
	assert.Equal(t, "t1-train-pool-0003", s.Reset(servertest.Object{"tier": "t1", "seed": 3}).TaskID)
	assert.Equal(t, tasks.Eval, s.Reset(servertest.Object{"tier": "t1", "split": "eval"}).Split)
	assert.Equal(t, tasks.Eval, s.Reset(servertest.Object{"task_id": "t1-eval-0000"}).Split)
	assert.Equal(t, tasks.Eval, s.Reset(servertest.Object{"task_id": "t1-eval-0000", "split": "eval"}).Split)
	s.Call(post, "/v1/episodes", servertest.Object{"task_id": "t1-eval-0000", "split": "train-pool"}).Refused(http.StatusUnprocessableEntity, server.CodeInvalid)
}

func TestAFileOfTasksIsTheDefaultSplit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mine.jsonl")
	require.NoError(t, os.WriteFile(file, []byte(`{"task_id": "t1-eval-0007"}`), 0o600))
	library, err := tasks.NewLibrary(tasks.Options{File: file})
	require.NoError(t, err)
	s := servertest.Start(t, server.Options{Env: env.Options{Sim: 1, Tasks: library}})
	assert.Equal(t, "t1-eval-0007", s.Reset(servertest.Object{}).TaskID)
}
