<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules keep files small and code plain. -->
<module name="Checker">
  <module name="FileLength"><property name="max" value="600"/></module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="ModifierOrder"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="UnusedLocalVariable"/>
    <module name="UpperEll"/>
    <module name="ConstantName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="TypeName"/>
    <module name="MethodLength"><property name="max" value="70"/></module>
    <module name="NestedIfDepth"><property name="max" value="3"/></module>
    <module name="TodoComment"><property name="format" value="TO[D]O|FIX[M]E"/></module>
    <module name="RegexpSinglelineJava">
      <property name="format" value="Thread\.sleep\(|TimeUnit\.\w+\.sleep\("/>
      <property name="message" value="Wait on a condition or move a fake clock instead of sleeping."/>
    </module>
  </module>
</module>
