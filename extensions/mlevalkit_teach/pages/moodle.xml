<?xml version="1.0" encoding="UTF-8"?>
<!-- {{ signature }} -->
{% macro rich(html) %}<text>{{ html }}</text>{% for name, content in words.files_in(html).items() %}<file name="{{ name }}" path="/" encoding="base64">{{ content }}</file>{% endfor %}{% endmacro %}
{% macro text(markdown) %}{{ rich(words.html(markdown)) }}{% endmacro %}
{# In a category's path, a slash of a name's own is doubled. #}
{% macro step(name) %}/ {{ name | replace("/", "//") | replace("<", "‹") }} {% endmacro %}
<quiz>
{% for group in groups %}
<question type="category">
  <category><text>$course$/top{{ step("%s (%s)" % (assignment.title[:200], edition)) }}{{ step("%02d. %s (%g pt)" % (loop.index, group.name[:200], group.points)) }}</text></category>
</question>
{% for question in group.questions %}
{% set kind = "essay" if not question.blanks else "cloze" if question.blanks[1:] else "numerical" if question.blanks[0].control == "number" else "multichoice" %}
<question type="{{ kind }}">
  <name><text>{{ group.name[:200] | replace("<", "‹") }}, variant {{ "%02d" % loop.index }}</text></name>
  <questiontext format="html">{{ rich(cloze(question)) if kind == "cloze" else text(question.text) }}</questiontext>
  <generalfeedback format="html">{{ text(question.solution) }}</generalfeedback>
  <defaultgrade>{{ number(group.points) }}</defaultgrade>
  <penalty>0.3333333</penalty>
  <hidden>0</hidden>
{% if kind == "essay" %}
  <responseformat>plain</responseformat>
  <responserequired>1</responserequired>
  <responsefieldlines>10</responsefieldlines>
  <attachments>0</attachments>
  <graderinfo format="html">{{ text("- " ~ question.rubric | join("\n- ")) }}</graderinfo>
{% elif kind == "multichoice" %}
  {# The solution names options by their letters, so each variant brings its own order. #}
  <single>true</single>
  <shuffleanswers>false</shuffleanswers>
  <answernumbering>none</answernumbering>
  {% for answer in question.blanks[0].replies %}
  <answer fraction="{{ 100 * answer.credit }}" format="html">{{ text(answer.value) }}<feedback format="html">{{ text(answer.feedback) }}</feedback></answer>
  {% endfor %}
{% elif kind == "numerical" %}
  {% for answer in question.blanks[0].replies %}
  <answer fraction="{{ 100 * answer.credit }}"><text>{{ number(answer.value) }}</text><tolerance>{{ number(answer.margin) }}</tolerance><feedback format="html">{{ text(answer.feedback) }}</feedback></answer>
  {% endfor %}
  <answer fraction="0"><text>*</text><tolerance>0</tolerance><feedback format="html">{{ text("That is not right. Check your method, and then your rounding.") }}</feedback></answer>
  <unitgradingtype>0</unitgradingtype>
  <showunits>3</showunits>
{% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
