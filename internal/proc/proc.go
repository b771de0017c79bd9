// Package proc runs child processes that cannot outlive stoprate.
package proc

import (
	"errors"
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

// Start runs argv without a shell, in stoprate's folder and environment. Its
// standard error is copied to echo, unless that is nil.
func Start(argv []string, echo io.Writer) (*Process, error) {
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

	cmd := exec.Command(argv[0], argv[1:]...)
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

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
