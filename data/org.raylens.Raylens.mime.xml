<?xml version="1.0" encoding="UTF-8"?>
<!-- Other formats share the container of these two, so only the name tells them apart. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-raylens-capture">
    <comment>Raylens capture</comment>
    <icon name="org.raylens.Raylens"/>
    <glob pattern="*.rlcap"/>
  </mime-type>
  <mime-type type="application/x-rra-capture">
    <comment>Radeon Raytracing Analyzer capture</comment>
    <icon name="org.raylens.Raylens"/>
    <glob pattern="*.rra"/>
  </mime-type>
</mime-info>
