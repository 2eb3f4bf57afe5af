format: 1
description: The candidate. {{ 'Edit its code' if captures else 'Edit the files that it names' }}, and run the eval.
{{ keys }}{% if has_tools %}
# If you change a tool's name or shape, `tabia show eval.yaml --diff accepted agent` drafts the `renamed` to put here.
{% endif %}
