package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/stoprate/stoprate/internal/report"
)

// console is the one way to standard error, so that a message never lands in
// the middle of the progress line, and a guard's words never drive the terminal.
var console = &stderrConsole{isTerminal: term.IsTerminal(int(os.Stderr.Fd()))}

const (
	// Short runs show no progress. A log gets fewer lines than a terminal.
	progressDelay    = 2 * time.Second
	terminalInterval = 250 * time.Millisecond
	logInterval      = 15 * time.Second

	eraseLine = "\r\x1b[K"
)

type stderrConsole struct {
	isTerminal bool

	mu      sync.Mutex
	showing bool // a progress line is on the terminal
	// The stretch of work being timed, and when to show progress next.
	name      string
	began     time.Time
	beganWith int
	due       time.Time
}

func (c *stderrConsole) warn(message string) {
	_, _ = c.Write([]byte("stoprate: " + message + "\n"))
}

// Write passes on what a guard prints.
func (c *stderrConsole) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	fmt.Fprint(os.Stderr, report.PlainLines(string(p)))
	return len(p), nil
}

// progress is called after each row, and decides when that is worth showing.
func (c *stderrConsole) progress(name, unit string, done, total int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if name != c.name {
		c.name, c.began, c.beganWith, c.due = name, now, done, now.Add(progressDelay)
	}
	if done == total {
		c.erase()
	}
	if now.Before(c.due) || done == total {
		return
	}

	line := report.Plain(progressLine(name, unit, done, total, done-c.beganWith, now.Sub(c.began)))
	if c.isTerminal {
		fmt.Fprint(os.Stderr, eraseLine, line)
		c.showing, c.due = true, now.Add(terminalInterval)
	} else {
		fmt.Fprintln(os.Stderr, line)
		c.due = now.Add(logInterval)
	}
}

// progressLine takes its pace from the rows timed, which leaves out those that
// a resumed run already had.
func progressLine(name, unit string, done, total, timed int, elapsed time.Duration) string {
	left := time.Duration(float64(elapsed) / float64(timed) * float64(total-done))
	return fmt.Sprintf("%.30s: %d of %d %s, about %s left", name, done, total, unit, max(left.Round(time.Second), time.Second))
}

// endProgress clears the way for standard output.
func (c *stderrConsole) endProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
}

func (c *stderrConsole) erase() {
	if c.showing {
		fmt.Fprint(os.Stderr, eraseLine)
		c.showing = false
	}
}
