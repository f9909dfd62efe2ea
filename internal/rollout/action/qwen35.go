package action

import "strings"

// qwen35 calls mobile_use in XML.
var qwen35 = language{
	name: "qwen3.5", Defaults: Defaults{Mode: CUA, Space: norm1000, History: 2},
	syntax: jsonSyntax, unpack: unpackMobileUse, verbs: mobileUse, spell: spellXML, frame: toolCallFrame, layout: toolCallLayout,
}

func spellXML(name string, values []value) string {
	lines := []string{xmlCallStart + qwenTool + ">"}
	for _, v := range withVerb("action", name, values) {
		text, isText := v.held.(string)
		if !isText {
			text = spellJSON(v.held)
		}
		lines = append(lines, "<parameter="+v.name+">", text, "</parameter>")
	}
	return strings.Join(append(lines, "</function>"), "\n")
}
