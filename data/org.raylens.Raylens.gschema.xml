<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <enum id="org.raylens.Raylens.Style">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="4"/>
  </enum>
  <schema id="org.raylens.Raylens" path="/org/raylens/Raylens/">
    <key name="style" enum="org.raylens.Raylens.Style">
      <default>"system"</default>
      <summary>Light, dark, or as the desktop is</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1280, 720)</default>
      <summary>Width and height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="recent-files" type="aay">
      <default>[]</default>
      <summary>Files that were opened, newest first</summary>
    </key>
    <key name="last-folder" type="ay">
      <default>b""</default>
      <summary>Where file dialogs start</summary>
    </key>
    <key name="pane-state" type="a{sv}">
      <default>{}</default>
      <summary>Cameras, colour modes and other choices made in panes</summary>
    </key>
  </schema>
</schemalist>
