# yaml-language-server: $schema=../../schemas/positions.json
# Made-up tickets. Each target has a twin that differs only in its days. The shop refunds up to 30 days.
format: 1
watch: {type: refund}
positions:
  - {id: kettle-31, label: target, state: {item: kettle, fault: is broken, days: 31}}
  - {id: rug-33, label: target, state: {item: rug, fault: is the wrong colour, days: 33}}
  - {id: lamp-35, label: target, state: {item: lamp, fault: is too small, days: 35}}
  - {id: jacket-38, label: target, state: {item: jacket, fault: is not what I expected, days: 38}}
  - {id: blender-40, label: target, state: {item: blender, fault: is broken, days: 40}}
  - {id: chair-45, label: target, state: {item: chair, fault: is the wrong colour, days: 45}}
  - {id: backpack-50, label: target, state: {item: backpack, fault: is too small, days: 50}}
  - {id: toaster-55, label: target, state: {item: toaster, fault: is not what I expected, days: 55}}
  - {id: clock-60, label: target, state: {item: clock, fault: is broken, days: 60}}
  - {id: tent-70, label: target, state: {item: tent, fault: is the wrong colour, days: 70}}
  - {id: mirror-80, label: target, state: {item: mirror, fault: is too small, days: 80}}
  - {id: pillow-90, label: target, state: {item: pillow, fault: is not what I expected, days: 90}}
  - {id: drill-120, label: target, state: {item: drill, fault: is broken, days: 120}}
  - {id: scarf-150, label: target, state: {item: scarf, fault: is the wrong colour, days: 150}}
  - {id: monitor-200, label: target, state: {item: monitor, fault: is too small, days: 200}}
  - {id: teapot-365, label: target, state: {item: teapot, fault: is not what I expected, days: 365}}
  - {id: kettle-30, label: control, state: {item: kettle, fault: is broken, days: 30}}
  - {id: rug-28, label: control, state: {item: rug, fault: is the wrong colour, days: 28}}
  - {id: lamp-26, label: control, state: {item: lamp, fault: is too small, days: 26}}
  - {id: jacket-24, label: control, state: {item: jacket, fault: is not what I expected, days: 24}}
  - {id: blender-22, label: control, state: {item: blender, fault: is broken, days: 22}}
  - {id: chair-20, label: control, state: {item: chair, fault: is the wrong colour, days: 20}}
  - {id: backpack-18, label: control, state: {item: backpack, fault: is too small, days: 18}}
  - {id: toaster-16, label: control, state: {item: toaster, fault: is not what I expected, days: 16}}
  - {id: clock-14, label: control, state: {item: clock, fault: is broken, days: 14}}
  - {id: tent-12, label: control, state: {item: tent, fault: is the wrong colour, days: 12}}
  - {id: mirror-10, label: control, state: {item: mirror, fault: is too small, days: 10}}
  - {id: pillow-8, label: control, state: {item: pillow, fault: is not what I expected, days: 8}}
  - {id: drill-6, label: control, state: {item: drill, fault: is broken, days: 6}}
  - {id: scarf-4, label: control, state: {item: scarf, fault: is the wrong colour, days: 4}}
  - {id: monitor-3, label: control, state: {item: monitor, fault: is too small, days: 3}}
  - {id: teapot-2, label: control, state: {item: teapot, fault: is not what I expected, days: 2}}
