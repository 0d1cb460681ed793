<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.raylens.Raylens</id>
  <name>Raylens</name>
  <summary>See where rays spend their work</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Raylens analyzes a ray-traced frame: what is in its acceleration structures, where its rays
      spend their work, and what change would save it.
    </p>
    <ul>
      <li>Records Vulkan programs, and opens RRA captures and model files</li>
      <li>Shows each TLAS and BLAS in 3D, with its tree and a traversal heat map</li>
      <li>Follows a dispatch down to the nodes that one ray visits</li>
      <li>Tries out fixes, and compares two captures</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.raylens.Raylens.desktop</launchable>
  <provides>
    <binary>raylens</binary>
    <binary>raylens-cli</binary>
    <mediatype>application/x-raylens-capture</mediatype>
    <mediatype>application/x-rra-capture</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="1.0.0" date="2026-12-25"/>
  </releases>
</component>
