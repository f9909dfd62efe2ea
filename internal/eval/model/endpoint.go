package model

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// The variables that hold the key, unless the user names another.
const (
	KeyVariable       = "CARTPROOF_MODEL_API_KEY"
	openAIKeyVariable = "OPENAI_API_KEY"
)

const completionsPath = "/chat/completions"

// ParseBaseURL reads an endpoint's address, with or without /chat/completions. Its
// errors do not repeat the text, which may hold a secret.
func ParseBaseURL(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(text))
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Hostname() == "" {
		return nil, errors.New("it must be an http or https URL, such as http://127.0.0.1:8000/v1")
	}
	if base.User != nil {
		return nil, fmt.Errorf("it must not hold a user or password; put the key in %s", KeyVariable)
	}
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), completionsPath)
	return base, nil
}

// FindKey returns the key for an endpoint, or "". Unless the user names it as the
// variable, OpenAI's key goes to no host but OpenAI's and this machine.
func FindKey(base *url.URL, variable string, getenv func(string) string) (string, error) {
	read := func(name string) string { return strings.TrimSpace(getenv(name)) }
	if variable != "" {
		if read(variable) == "" {
			// The name is left out, as it may be the key itself.
			return "", errors.New("that variable is empty or not set; give a variable's name, such as OPENROUTER_API_KEY, and not the key")
		}
		return read(variable), nil
	}
	if key := read(KeyVariable); key != "" {
		return key, nil
	}
	host := strings.ToLower(base.Hostname())
	address, _ := netip.ParseAddr(host)
	if host == "localhost" || address.IsLoopback() || (base.Scheme == "https" && host == "api.openai.com") {
		return read(openAIKeyVariable), nil
	}
	return "", nil
}
