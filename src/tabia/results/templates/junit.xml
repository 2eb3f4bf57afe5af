<?xml version="1.0" encoding="utf-8"?>
<testsuites name="tabia">
  <testsuite name="{{ title }}" tests="{{ cases | length }}"
    {%- for element, total in [("failure", "failures"), ("error", "errors"), ("skipped", "skipped")] %} {{ total }}="{{ cases | selectattr("problem", "eq", element) | list | length }}"{% endfor %}>
{% for case in cases %}
    <testcase classname="{{ title }}" name="{{ case.name }}">
{% if case.problem %}
      <{{ case.problem }} type="{{ case.verdict }}" message="{{ case.reason }}">{{ case.reason }}</{{ case.problem }}>
{% else %}
      <system-out>{{ case.reason }}</system-out>
{% endif %}
    </testcase>
{% endfor %}
  </testsuite>
</testsuites>
