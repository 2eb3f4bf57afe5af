<?xml version="1.0" encoding="utf-8"?>
<testsuites name="tabia">
  <testsuite name="liars-dice" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="liars-dice" name="the run is complete">
      <system-out>v7 → v8, on 10 controls: no difference shown. The rate of challenge went from 69.0% to 77.6% (+8.6 points, 95% interval −4.4 to +21.1). v8 → v9, on 10 controls: no difference shown. The rate of challenge went from 77.6% to 84.9% (+7.3 points, 95% interval −5.3 to +19.5). v8 → v9, on 10 targets: no difference shown. The rate of challenge went from 74.6% to 80.0% (+5.4 points, 95% interval −7.3 to +17.8). v7 → v8, on 10 targets: no difference shown. The rate of challenge went from 72.9% to 74.6% (+1.7 points, 95% interval −11.4 to +14.7).</system-out>
    </testcase>
  </testsuite>
</testsuites>
