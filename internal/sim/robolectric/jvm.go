package robolectric

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/cartproof/cartproof/internal/sim/app"
	"github.com/cartproof/cartproof/internal/tempdir"
)

// callTimeout leaves room for the first call, which loads the whole framework.
const callTimeout = 5 * time.Minute

// call is a line to android/host's AppProcess, and reply its answer.
type call map[string]any

type reply struct {
	Error string
	Tree  *app.View
	PNG   []byte
	Ask   question
}

// jvm is the Java process. Its calls go one at a time.
type jvm struct {
	cmd *exec.Cmd
	// scratch has its log and its temporary files.
	scratch        *tempdir.Dir
	calls, replies *os.File

	mu      sync.Mutex
	decoder *json.Decoder
}

func startJVM(args ...string) (*jvm, error) {
	scratch, err := tempdir.New(tempdir.Robolectric)
	if err != nil {
		return nil, err
	}
	log, logErr := os.Create(filepath.Join(scratch.Path, "log"))
	theirCalls, calls, callsErr := os.Pipe()
	replies, theirReplies, repliesErr := os.Pipe()
	defer log.Close()
	defer theirCalls.Close()
	defer theirReplies.Close()

	cmd := exec.Command("java", append([]string{"-Djava.io.tmpdir=" + scratch.Path}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = scratch.Path, log, log, []*os.File{theirCalls, theirReplies}
	if err = errors.Join(logErr, callsErr, repliesErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, calls.Close(), replies.Close(), scratch.Remove())
	}
	return &jvm{cmd: cmd, scratch: scratch, calls: calls, replies: replies, decoder: json.NewDecoder(replies)}, nil
}

// call ends the JVM if ctx ends first, as a late reply would answer the wrong call.
func (j *jvm) call(ctx context.Context, c call) (reply, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = j.cmd.Process.Kill() })()

	var r reply
	err := json.NewEncoder(j.calls).Encode(c)
	if err == nil {
		err = j.decoder.Decode(&r)
	}
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(j.scratch.Path, "log"))
		return r, fmt.Errorf("the JVM did not answer %q: %w\n%s", c["op"], errors.Join(err, ctx.Err()), log)
	}
	if r.Error != "" {
		return r, errors.New(r.Error)
	}
	return r, nil
}

func (j *jvm) close() error {
	_ = j.cmd.Process.Kill() // It may have ended already.
	_ = j.cmd.Wait()         // It reports the kill.
	return errors.Join(j.calls.Close(), j.replies.Close(), j.scratch.Remove())
}
