<?xml version="1.0" encoding="utf-8"?>
<testsuites name="tabia">
  <testsuite name="liars-dice" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="liars-dice" name="the run is complete">
      <system-out>v8 → v9, on 10 targets: no difference shown. The rate of challenge went from 74.7% to 84.9% (+10.2 points, 95% interval −0.9 to +20.6). v8 → v9, on 10 controls: no difference shown. The rate of challenge went from 77.0% to 82.0% (+5.0 points, 95% interval −6.2 to +15.9). v7 → v8, on 10 targets: no difference shown. The rate of challenge went from 70.1% to 74.7% (+4.6 points, 95% interval −6.6 to +15.5). v7 → v8, on 10 controls: no difference shown. The rate of challenge went from 73.4% to 77.0% (+3.5 points, 95% interval −8.7 to +15.6).</system-out>
    </testcase>
  </testsuite>
</testsuites>
