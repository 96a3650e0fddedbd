<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html, type="html") %}<material><mattext texttype="text/{{ type }}">{{ html }}</mattext></material>{% endmacro %}
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro feedback(ident, markdown) %}<itemfeedback ident="{{ ident }}"><flow_mat>{{ material(words.html(markdown)) }}</flow_mat></itemfeedback>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ name }}" title="{{ assignment.title }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for group in groups %}
{% set group_id = name ~ "_" ~ loop.index %}
<section ident="{{ group_id }}" title="{{ group.name }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ number(group.points) }}</points_per_item></selection_extension></selection></selection_ordering>
{% for question in group.questions %}
{% set id, blanks = group_id ~ "_" ~ loop.index, question.blanks %}
{% set kind = "essay" if not blanks else "multiple_dropdowns" if blanks[1:] else "numerical" if blanks[0].control == "number" else "multiple_choice" %}
{% set lists = blanks if kind.startswith("multiple") else [] %}
<item ident="{{ id }}" title="{{ group.name }}, variant {{ loop.index }}">
  <itemmetadata><qtimetadata>
    {{ field("question_type", kind ~ "_question") }}
    {{ field("points_possible", number(group.points)) }}
    {{ field("assessment_question_identifierref", id ~ "_ref") }}
  </qtimetadata></itemmetadata>
  <presentation>
  {% if kind == "multiple_dropdowns" %}
    {% set asked = namespace(html=words.html(question.text)) %}
    {% for blank in blanks %}{% set asked.html = asked.html ~ words.html("**%s:** [blank%d]" % (blank.label, loop.index)) %}{% endfor %}
    {{ material(asked.html) }}
  {% else %}
    {{ material(words.html(question.text)) }}
  {% endif %}
  {% for blank in lists %}
    {% set at = loop.index %}
    <response_lid ident="{{ 'response_blank%d' % at if blanks[1:] else 'response1' }}" rcardinality="Single">
      {% if blanks[1:] %}<material><mattext>blank{{ at }}</mattext></material>{% endif %}
      <render_choice>
      {% for answer in blank.replies %}
        <response_label ident="{{ id }}_{{ at }}_{{ loop.index }}">{{ material(answer.value, "plain") if blanks[1:] else material(words.html(answer.value)) }}</response_label>
      {% endfor %}
      </render_choice>
    </response_lid>
  {% else %}
    <response_str ident="response1" rcardinality="Single">
      {% if blanks %}
      <render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib>
      {% else %}
      <render_fib><response_label ident="answer1" rshuffle="No"/></render_fib>
      {% endif %}
    </response_str>
  {% endfor %}
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    <respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
  {% if kind == "numerical" %}
    {% set right = blanks[0].replies[0] %}
    <respcondition continue="No">
      <conditionvar><or>
        <varequal respident="response1">{{ number(right.value) }}</varequal>
        <and><vargte respident="response1">{{ number(right.value - right.margin) }}</vargte><varlte respident="response1">{{ number(right.value + right.margin) }}</varlte></and>
      </or></conditionvar>
      <setvar action="Set" varname="SCORE">100</setvar>
    </respcondition>
  {% elif kind == "essay" %}
    <respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>
  {% endif %}
  {% for blank in lists %}
    {% set at = loop.index %}
    {% for answer in blank.replies %}{% if answer.feedback %}
    <respcondition continue="Yes"><conditionvar><varequal respident="response1">{{ id }}_{{ at }}_{{ loop.index }}</varequal></conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ id }}_{{ at }}_{{ loop.index }}_fb"/></respcondition>
    {% endif %}{% endfor %}
    {% for answer in blank.replies %}{% if answer.credit and blanks[1:] %}
    <respcondition><conditionvar><varequal respident="response_blank{{ at }}">{{ id }}_{{ at }}_{{ loop.index }}</varequal></conditionvar><setvar action="Add" varname="SCORE">{{ number(100 / blanks | length) }}</setvar></respcondition>
    {% elif answer.credit %}
    <respcondition continue="No"><conditionvar><varequal respident="response1">{{ id }}_{{ at }}_{{ loop.index }}</varequal></conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
    {% endif %}{% endfor %}
  {% endfor %}
  </resprocessing>
  {{ feedback("general_fb", question.solution) }}
  {% for answer in (lists[0].replies if lists else []) %}{% if answer.feedback %}
  {{ feedback("%s_1_%d_fb" % (id, loop.index), answer.feedback) }}
  {% endif %}{% endfor %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
