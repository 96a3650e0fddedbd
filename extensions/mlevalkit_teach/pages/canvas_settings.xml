<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ name }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ assignment.title }}</title>
  <description>{{ words.html(assignment.instructions) }}</description>
  <shuffle_answers>false</shuffle_answers>
  <scoring_policy>keep_highest</scoring_policy>
  {# Results hold the solutions, so they wait until the instructor shows them. #}
  <hide_results>always</hide_results>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ number(groups | sum("points")) }}</points_possible>
  <allowed_attempts>1</allowed_attempts>
  <available>false</available>
</quiz>
