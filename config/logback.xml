<!--
  The broker logs at INFO: to standard output, or with -daemon to files in LOG_DIR. What you add here applies on top of
  that, from the next start. Appenders that you give the root logger replace the built-in ones.
-->
<configuration>
  <!-- <root level="WARN"/> -->
  <!-- <logger name="dev.sololog" level="DEBUG"/> -->
</configuration>
