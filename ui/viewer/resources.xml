<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/raylens/Raylens/viewer">
    <file>camera-panel.ui</file>
    <file>node-tree.ui</file>
    <file>range-strips.ui</file>
    <file>style.css</file>
    <file>viewer-pane.ui</file>
  </gresource>
</gresources>
