package link

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stoprate/stoprate/internal/lines"
	"github.com/stoprate/stoprate/internal/proc"
)

// exitGrace is how long a server has to end by itself once its input is closed.
const exitGrace = time.Second

var errExited = errors.New("the server exited")

func (l *Link) stdioTransport() (_ mcp.Transport, err error) {
	if l.process, err = proc.Start(l.target.command, nil); err != nil {
		return nil, l.fail(fmt.Errorf("the server cannot be started: %w", err))
	}
	messages, sink := io.Pipe()
	go func() { _ = sink.CloseWithError(l.fail(relay(l.process.Stdout, sink))) }()
	return &mcp.IOTransport{Reader: messages, Writer: l.process.Stdin}, nil
}

// relay passes on only whole messages, so that anything else can be named to the user.
func relay(stdout io.Reader, sink io.Writer) error {
	for reader := lines.NewReader(stdout, maxReplyBytes); ; {
		line, err := reader.Next()
		if _, tooLong := errors.AsType[lines.TooLongError](err); tooLong {
			return errTooLarge
		}
		if text := bytes.TrimSpace(line); len(text) > 0 {
			if _, wrong := jsonrpc.DecodeMessage(text); wrong != nil {
				return fmt.Errorf("the server printed %.80q on standard output, which is for MCP messages alone; log to standard error", text)
			}
			if _, err := sink.Write(line); err != nil {
				return err
			}
		}
		if err != nil {
			return errExited
		}
	}
}
