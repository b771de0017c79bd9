"""Makes SmolLM3's chat template, on standard input, show the assistant's earlier tool calls."""

import sys

CONTENT = r'{{- content.lstrip("\n")'
END = r'"<|im_end|>\n" -}}'
CALLS = (
    r'{%- for c in message.tool_calls or [] -%}{{- "\n" if content.strip() or not loop.first else "" -}}'
    r'{{- "<tool_call>\n" -}}'
    r"""{{- '{"name": "' + c.function.name + '", "arguments": ' + """
    r"(c.function.arguments if c.function.arguments is string else c.function.arguments | tojson) + '}' -}}"
    r'{{- "\n</tool_call>" -}}{%- endfor -%}'
)

template = sys.stdin.read()
if template.count(CONTENT + " + " + END) != 1:
    sys.exit("this is not the template that the script was written for")
sys.stdout.write(template.replace(CONTENT + " + " + END, CONTENT + " -}}" + CALLS + "{{- " + END))
