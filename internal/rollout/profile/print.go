package profile

import (
	"io"

	"go.yaml.in/yaml/v3"
)

// Print writes the profile as YAML that loads as the same again.
func (p *Profile) Print(w io.Writer) error {
	var root yaml.Node
	if err := root.Encode(p); err != nil {
		return err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	if p.Database == nil {
		root.Content = append(root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: "database"}, &yaml.Node{Kind: yaml.ScalarNode, Value: None})
	}
	return encoder.Encode(&root)
}
