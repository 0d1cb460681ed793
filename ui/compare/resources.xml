<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/raylens/Raylens/compare">
    <file>compare-pane.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
