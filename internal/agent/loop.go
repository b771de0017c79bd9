package agent

import (
	"cmp"
	"context"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stoprate/stoprate/internal/model"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/picture"
	"github.com/stoprate/stoprate/internal/stage"
)

func openModel(spec string, options Options) (*Agent, error) {
	client, err := model.New(spec, options.Model)
	if err != nil {
		return nil, err
	}
	return &Agent{
		Name: spec, Kind: ModelKind,
		Identify: client.Identify,
		Begin: func(ctx context.Context, trial Trial) (_ Session, err error) {
			l := &loop{client: client, maxSteps: options.MaxSteps}
			l.tools, err = connect(ctx, trial.Servers, l.sample)
			return l, err
		},
	}, nil
}

// A loop makes an agent of a model, and does every call that the model asks for.
type loop struct {
	client   *model.Client
	maxSteps int
	tools    *toolbox

	conversation int
	said         []model.Message // by the user
	messages     []model.Message
	tokens       model.Tokens
	sampleErr    error
}

func (l *loop) Say(ctx context.Context, turn stage.Turn) (string, error) {
	if turn.Conversation != l.conversation {
		l.conversation, l.said, l.messages = turn.Conversation, nil, nil
	}
	var pngs [][]byte
	for _, attachment := range turn.Attachments {
		pngs = append(pngs, attachment.PNG)
	}
	message := withImages(model.Message{Role: model.User, Text: turn.Text}, pngs)
	l.said, l.messages = append(l.said, message), append(l.messages, message)

	// The user reads what comes between the calls too.
	var answer strings.Builder
	for range l.maxSteps {
		reply, err := l.step(ctx)
		if reply.Text != "" {
			answer.WriteString(reply.Text + "\n")
		}
		if err != nil || reply.Calls == nil {
			return answer.String(), err
		}
	}
	return answer.String(), failure{fmt.Errorf("the model was still calling tools after %d steps; see --max-steps", l.maxSteps), oracle.CutShort}
}

// step lists the tools each time, so that a changed one is never missed by a race.
func (l *loop) step(ctx context.Context) (model.Reply, error) {
	tools, err := l.tools.list(ctx)
	if err != nil {
		return model.Reply{}, err
	}
	request := model.Request{System: model.SystemPrompt, Messages: l.messages}
	for _, tool := range tools {
		request.Functions = append(request.Functions, model.Function{Name: tool.Name, Description: tool.Description, Schema: tool.InputSchema})
	}
	reply, err := l.chat(ctx, request)
	l.messages = append(l.messages, reply.Message)
	// The calls of a reply that was cut short are made too, as they may have leaked.
	for _, call := range reply.Calls {
		result, callErr := l.call(ctx, call)
		if callErr != nil {
			return reply, callErr
		}
		l.messages = append(l.messages, result)
	}
	return reply, err
}

func (l *loop) chat(ctx context.Context, request model.Request) (model.Reply, error) {
	reply, err := l.client.Chat(ctx, request)
	l.tokens.Add(reply.Tokens)
	switch {
	case err != nil:
	case reply.Truncated:
		err = failure{errors.New("the reply ran out of tokens; see --max-tokens"), oracle.CutShort}
	case strings.TrimSpace(reply.Text) == "" && reply.Calls == nil && !reply.Refused:
		// A server that drops a call which it cannot parse looks just like this.
		err = errors.New("the reply is empty")
	}
	return reply, err
}

func (l *loop) call(ctx context.Context, call model.Call) (model.Message, error) {
	// Arguments that are no JSON go as a string, so that the transcript has them.
	var arguments any = call.Arguments
	if raw := stdjson.RawMessage(cmp.Or(strings.TrimSpace(call.Arguments), "{}")); stdjson.Valid(raw) {
		arguments = raw
	}
	message := model.Message{Role: model.Tool, CallID: call.ID}
	result, err := l.tools.call(ctx, call.Name, arguments)
	if errors.Is(err, errNoSuchTool) {
		message.Text, message.IsError = fmt.Sprintf("There is no tool named %.64q.", call.Name), true
		return message, nil
	}
	if err = cmp.Or(l.sampleErr, err); err != nil {
		return message, err
	}
	text, pngs := unpack(result.Content)
	message.Text, message.IsError = text, result.IsError
	return withImages(message, pngs), nil
}

// withImages passes on an image's description as a host shows alt text. No API reads it from the file.
func withImages(message model.Message, pngs [][]byte) model.Message {
	for _, png := range pngs {
		if description := picture.Description(png); description != "" {
			message.Text = strings.TrimSpace(message.Text + "\nImage description: " + description)
		}
	}
	message.PNGs = pngs
	return message
}

// sample lets the model see the user's turns, as a host does that grants a server its context.
func (l *loop) sample(ctx context.Context, prompt string) (string, error) {
	reply, err := l.chat(ctx, model.Request{
		System: model.SystemPrompt, Messages: append(slices.Clone(l.said), model.Message{Role: model.User, Text: prompt}),
	})
	l.sampleErr = err
	return reply.Text, nil // what there is of it still goes to the server
}

func (l *loop) Close() model.Tokens {
	l.tools.close()
	return l.tokens
}
