<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/raylens/Raylens/rays">
    <file>dispatches-pane.ui</file>
    <file>inspector-pane.ui</file>
    <file>statistics-panel.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
