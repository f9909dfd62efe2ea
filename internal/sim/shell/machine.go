// Package shell is a simulated phone's command interpreter, after Android's
// mksh, and the processes that it runs.
//
// Parsing and word expansion are those of mvdan.cc/sh. The evaluator is ours,
// because that module's needs the host's pipes for standard input and asks the
// host about files. This one has only a [vfs.FS] and a table of Go functions to
// act on, so a script cannot reach the host's files, programs or network.
package shell

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/cartproof/cartproof/internal/sim/vfs"
)

// Bin is the folder in which programs appear.
const Bin = "/system/bin"

const (
	firstPID = 1000
	// maxJobs bounds the background jobs and pipeline stages that run at once.
	maxJobs = 256
	// maxDepth bounds the nesting of statements, through functions, evals and programs.
	maxDepth = 2000
)

// Exit codes that the shell gives a meaning to.
const (
	ExitCannotRun  = 126
	ExitNotFound   = 127
	ExitHangUp     = 128 + 1
	ExitKilled     = 128 + 9
	ExitBrokenPipe = 128 + 13
)

// Program is a command. It returns its exit code, and soon after its context ends.
type Program func(*Process) int

// Machine is what the processes of one phone share.
type Machine struct {
	Files *vfs.FS

	life     context.Context
	programs map[string]Program
	lastPID  atomic.Int64
	jobs     atomic.Int64
	running  sync.WaitGroup

	mu    sync.Mutex
	tasks map[int]Task
}

// Task is a process that lives long enough for others to see and to kill.
type Task struct {
	PID  int
	Name string
	User vfs.User
	Kill func()
}

// NewMachine makes a machine that is switched off when life ends.
func NewMachine(life context.Context, files *vfs.FS) *Machine {
	m := &Machine{Files: files, life: life, programs: map[string]Program{}, tasks: map[int]Task{}}
	m.Install(map[string]Program{"sh": sh, "test": test, "echo": echo, "printf": printf})
	return m
}

// Install puts programs into Bin. It must not be called once processes run.
func (m *Machine) Install(programs map[string]Program) {
	for name, program := range programs {
		m.programs[name] = program
		m.Files.Put(vfs.Entry{Path: Bin + "/" + name, Mode: 0o755})
	}
}

// Wait returns when all background jobs have ended, as they do with the machine's life.
func (m *Machine) Wait() { m.running.Wait() }

// NewPID returns a process id that has not been used.
func (m *Machine) NewPID() int { return firstPID + int(m.lastPID.Add(1)) }

// Register lists a task until the returned function is called.
func (m *Machine) Register(task Task) (remove func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tasks[task.PID] = task
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.tasks, task.PID)
	}
}

// Tasks lists the tasks by id.
func (m *Machine) Tasks() []Task {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.SortedFunc(maps.Values(m.tasks), func(a, b Task) int { return cmp.Compare(a.PID, b.PID) })
}

// Signal checks that user may signal a task and, if fatal, kills it.
func (m *Machine) Signal(user vfs.User, pid int, fatal bool) error {
	m.mu.Lock()
	task, found := m.tasks[pid]
	m.mu.Unlock()
	switch {
	case !found:
		return syscall.ESRCH
	case user != task.User && user != vfs.Root():
		return syscall.EPERM
	case fatal:
		task.Kill()
	}
	return nil
}

// errKilled is the cause of a context that a signal ended, and not a hang-up.
var errKilled = errors.New("killed")

// fork runs work beside its caller, unless too much does already.
func (m *Machine) fork(work func()) bool {
	if m.jobs.Add(1) > maxJobs {
		m.jobs.Add(-1)
		return false
	}
	m.running.Go(func() {
		defer m.jobs.Add(-1)
		work()
	})
	return true
}
