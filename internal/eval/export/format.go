package export

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cartproof/cartproof/internal/rollout/prompt"
)

// Format is the shape of a line.
type Format string

// The formats, each named for the trainer that reads it.
const (
	OpenAI       Format = "openai"
	TRL          Format = "trl"
	LlamaFactory Format = "llamafactory"
)

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(strings.TrimSpace(name))); format {
	case OpenAI, TRL, LlamaFactory:
		return format, nil
	}
	return "", fmt.Errorf("it must be %s, %s or %s, not %q", OpenAI, TRL, LlamaFactory, name)
}

// Settings returns what the trainer must be told, so that it learns each action whole and
// nothing else. No file can say that itself. It is empty if there is nothing to tell.
func (f Format) Settings(file string, images bool) string {
	switch f {
	case TRL:
		return "Train with SFTConfig(max_length=None): TRL's default keeps 1,024 tokens, and the action comes last."
	case LlamaFactory:
		if file == "-" {
			file = "FILE"
		}
		columns := map[string]string{"messages": "conversations"}
		if images {
			columns["images"] = "images"
		}
		// Strings always encode.
		entry, _ := json.Marshal(map[string]any{"cartproof": map[string]any{"file_name": filepath.Base(file), "formatting": "sharegpt", "columns": columns}})
		return "Train with 'mask_history: true' and 'cutoff_len: 16384', and put this in a dataset_info.json beside the file:\n" + string(entry)
	}
	return ""
}

// source says where a line came from.
type source struct {
	EpisodeID string `json:"episode_id"`
	TaskID    string `json:"task_id"`
	Step      int    `json:"step"`
}

// trlLine is TRL's conversational prompt and completion, whose loss falls on the completion alone.
type trlLine struct {
	Prompt     []prompt.Message `json:"prompt"`
	Completion []prompt.Message `json:"completion"`
	// Images is left out of text, as TRL refuses that column for a text model.
	Images []string `json:"images,omitempty"`
	source
}

// shareGPTLine is LLaMA-Factory's, with its default tags.
type shareGPTLine struct {
	Conversations []shareGPTMessage `json:"conversations"`
	Images        []string          `json:"images,omitempty"`
	source
}

type shareGPTMessage struct {
	From  string `json:"from"`
	Value string `json:"value"`
}

// formatter turns one export's examples into lines.
type formatter struct {
	format Format
	images imageFolder
	// saved maps one episode's data URLs to their files, as several prompts show each.
	saved map[string]string
}

// line also reports whether the line names image files.
func (f formatter) line(example Example) (line any, withImages bool, err error) {
	if f.format != TRL && f.format != LlamaFactory {
		return example, false, nil
	}
	var files []string
	for _, message := range example.Messages {
		for _, part := range partsOf(message) {
			if part.Image == nil {
				continue
			}
			url := part.Image.URL
			if f.saved[url] == "" {
				if f.saved[url], err = f.images.save(url); err != nil {
					return nil, false, err
				}
			}
			files = append(files, f.saved[url])
		}
	}
	from := source{EpisodeID: example.EpisodeID, TaskID: example.TaskID, Step: example.Step}
	if f.format == TRL {
		return forTRL(example.Messages, files, from), len(files) > 0, nil
	}
	return forLlamaFactory(example.Messages, files, from), len(files) > 0, nil
}

func partsOf(message prompt.Message) []prompt.Part {
	if text, isText := message.Content.(string); isText {
		return []prompt.Part{{Type: "text", Text: text}}
	}
	parts, _ := message.Content.([]prompt.Part)
	return parts
}

func forTRL(messages []prompt.Message, files []string, from source) trlLine {
	var chat []prompt.Message
	for _, message := range messages {
		content := message.Content
		if len(files) > 0 {
			var parts []prompt.Part
			for _, part := range partsOf(message) {
				if part.Image != nil {
					part = prompt.Part{Type: "image"}
				}
				parts = append(parts, part)
			}
			content = parts
		}
		chat = append(chat, prompt.Message{Role: message.Role, Content: content})
	}
	last := len(chat) - 1
	return trlLine{Prompt: chat[:last], Completion: chat[last:], Images: files, source: from}
}

func forLlamaFactory(messages []prompt.Message, files []string, from source) shareGPTLine {
	speakers := map[string]string{"system": "system", "user": "human", "assistant": "gpt"}
	// It would take these for media wherever they stand, and has no escape for them.
	asText := strings.NewReplacer("<image>", "<image >", "<video>", "<video >", "<audio>", "<audio >")
	line := shareGPTLine{source: from}
	for _, message := range messages {
		var value strings.Builder
		for _, part := range partsOf(message) {
			if part.Image != nil {
				value.WriteString("<image>")
			}
			value.WriteString(asText.Replace(part.Text))
		}
		line.Conversations = append(line.Conversations, shareGPTMessage{From: speakers[message.Role], Value: value.String()})
	}
	// It looks for them from the dataset's folder, so the two can be moved together.
	for _, file := range files {
		line.Images = append(line.Images, filepath.Base(filepath.Dir(file))+"/"+filepath.Base(file))
	}
	return line
}
