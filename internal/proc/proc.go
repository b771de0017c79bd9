// Package proc runs child processes that cannot outlive stoprate.
package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// drainTime bounds the wait for output after a child has gone. Only a
// descendant that left the group can hold the pipes open that long.
const drainTime = 2 * time.Second

// A Process is a child with all that it starts in turn.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.Reader
	// Stderr holds the end of what the child wrote there.
	Stderr *Tail

	stdout    *os.File
	killGroup func()
	exited    chan struct{}
	exitErr   error
}

// A Command is what to start.
type Command struct {
	Argv []string
	Dir  string   // our own folder if empty
	Env  []string // added to our own environment
}

// Start runs a command without a shell. Its standard error is copied to echo,
// unless that is nil.
func Start(command Command, echo io.Writer) (*Process, error) {
	// With exec's own pipes, Wait would close stdout under its reader, or wait
	// for a grandchild that holds stderr.
	var pipes [3]struct{ read, write *os.File }
	for i := range pipes {
		var err error
		if pipes[i].read, pipes[i].write, err = os.Pipe(); err != nil {
			return nil, err
		}
	}
	stdin, stdout, stderr := pipes[0], pipes[1], pipes[2]

	cmd := exec.Command(command.Argv[0], command.Argv[1:]...)
	cmd.Dir = command.Dir
	cmd.Env = append(cmd.Environ(), command.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin.read, stdout.write, stderr.write
	killGroup, err := startInGroup(cmd)
	closeAll(stdin.read, stdout.write, stderr.write)
	if err != nil {
		closeAll(stdin.write, stdout.read, stderr.read)
		return nil, err
	}

	p := &Process{
		Stdin: stdin.write, Stdout: stdout.read, Stderr: &Tail{Echo: echo}, stdout: stdout.read,
		exited: make(chan struct{}),
		killGroup: sync.OnceFunc(func() {
			killGroup()
			_ = cmd.Process.Kill() // in case it moved to a group of its own
		}),
	}
	copied := make(chan struct{})
	go func() {
		_, _ = io.Copy(p.Stderr, stderr.read)
		close(copied)
	}()
	go func() {
		p.exitErr = cmd.Wait()
		p.killGroup()
		select {
		case <-copied:
		case <-time.After(drainTime):
			closeAll(stdout.read)
		}
		closeAll(stderr.read)
		close(p.exited)
	}()
	return p, nil
}

// ErrKilled is Stop's result for a child that did not end by itself in time.
var ErrKilled = errors.New("killed")

// Stop closes the child's input, gives it grace to exit, and then kills its
// whole group. It returns how the child ended. Stderr is complete afterwards.
func (p *Process) Stop(grace time.Duration) error {
	defer closeAll(p.stdout)
	_ = p.Stdin.Close()
	select {
	case <-p.exited:
		return p.exitErr
	case <-time.After(grace):
		p.killGroup()
		<-p.exited
		return ErrKilled
	}
}

// Run gives the child all its input, and returns its output and how it ended.
// It kills the child if ctx ends first or the output grows past limit.
func (p *Process) Run(ctx context.Context, input []byte, limit int) ([]byte, error) {
	defer closeAll(p.stdout)
	defer context.AfterFunc(ctx, func() { p.killGroup(); closeAll(p.stdout) })()
	go func() {
		_, _ = p.Stdin.Write(input) // a child is free not to read it
		_ = p.Stdin.Close()
	}()
	output, _ := io.ReadAll(io.LimitReader(p.stdout, int64(limit)+1))
	if len(output) > limit {
		p.killGroup()
		<-p.exited
		return nil, fmt.Errorf("it printed over %d MiB", limit>>20)
	}
	<-p.exited
	return output, cmp.Or(ctx.Err(), p.exitErr)
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
