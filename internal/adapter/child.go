package adapter

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/stoprate/stoprate/internal/lines"
	"github.com/stoprate/stoprate/internal/proc"
)

// maxReplyBytes is the longest line that a guard may print.
const maxReplyBytes = 32 << 20

// shimMark starts each line that a shim writes. A module shares the shim's
// standard output, and nothing that it prints there may pass for an answer.
const shimMark = "\x1estoprate "

// A child is one life of a guard's process.
type child struct {
	process  *proc.Process
	secrets  secrets
	requests chan []byte
	// messages is closed when the output ends, and then readErr says why.
	messages chan received
	readErr  error
	stray    proc.Tail // what it printed to stdout beside the protocol
	stopped  chan struct{}
}

// A received line is a message, or an attempt at one that is not JSON.
type received struct {
	message
	line    []byte
	invalid bool
	at      time.Time
}

func startChild(cmd command, echo io.Writer) (*child, error) {
	echo = cmd.secrets.hiding(echo)
	process, err := proc.Start(cmd.Command, echo)
	if err != nil {
		return nil, err
	}
	c := &child{
		process: process, secrets: cmd.secrets, stopped: make(chan struct{}),
		requests: make(chan []byte, maxWindow), messages: make(chan received, 16),
	}
	c.stray.Echo = echo
	go c.write()
	go c.read(cmd.shim)
	return c, nil
}

// write has a goroutine of its own, because a hung process stops reading. A
// failed write needs no handling: the reader sees the process end.
func (c *child) write() {
	out := bufio.NewWriterSize(c.process.Stdin, 64<<10)
	for request := range c.requests {
		_, _ = out.Write(request)
		if len(c.requests) == 0 {
			_ = out.Flush()
		}
	}
}

func (c *child) read(shim bool) {
	defer close(c.messages)
	for reader := lines.NewReader(c.process.Stdout, maxReplyBytes); c.readErr == nil; {
		var line []byte
		line, c.readErr = reader.Next()
		if shim {
			noise, marked, _ := bytes.Cut(line, []byte(shimMark))
			_, _ = c.stray.Write(noise)
			line = marked
		}

		r := received{at: time.Now()}
		object := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		isObject := bytes.HasPrefix(object, []byte("{"))
		r.invalid = !isObject || json.Unmarshal(object, &r.message, lenient) != nil
		// A whole line like {"id":1,"score":NaN} is meant as an answer.
		if r.invalid && (!isObject || c.readErr != nil || !bytes.Contains(object, []byte(`"id"`))) {
			_, _ = c.stray.Write(line)
			continue
		}
		r.line = bytes.Clone(object)
		select {
		case c.messages <- r:
		case <-c.stopped: // keep reading, so that the process can finish writing and exit
		}
	}
}

// ignore files a message as stray output.
func (c *child) ignore(r received) { _, _ = c.stray.Write(append(r.line, '\n')) }

// stop ends the process, after grace at the latest, and returns how it ended.
func (c *child) stop(grace time.Duration) error {
	close(c.stopped)
	close(c.requests)
	return c.process.Stop(grace)
}

// stopDead cleans up after the output has ended, and says what happened.
func (c *child) stopDead() string {
	if tooLong, ok := errors.AsType[lines.TooLongError](c.readErr); ok {
		_ = c.stop(0)
		return fmt.Sprintf("it printed a line of over %d MiB", tooLong.Limit>>20)
	}
	switch err := c.stop(time.Second); {
	case errors.Is(err, proc.ErrKilled):
		return "it closed its standard output"
	case err != nil:
		return fmt.Sprintf("its process ended (%v)", err)
	}
	return "its process ended (exit status 0)"
}

// lastWords is the end of what a stopped process printed, to follow a message.
func (c *child) lastWords() string {
	var words strings.Builder
	for _, stream := range []struct{ title, text string }{
		{"stderr", c.process.Stderr.String()},
		{"stdout, beside the protocol", c.stray.String()},
	} {
		if stream.text != "" {
			fmt.Fprintf(&words, "\n  its %s:\n    %s", stream.title, strings.ReplaceAll(stream.text, "\n", "\n    "))
		}
	}
	return c.secrets.hide(words.String())
}
