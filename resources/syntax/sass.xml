<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE language>
<!-- NVIDIA's machine code as nvdisasm prints it. The name "SASS" belongs to a stylesheet language. -->
<language name="NVIDIA SASS" section="Assembler" version="1" kateversion="5.62" extensions="*.sass" license="MIT">
  <highlighting>
    <contexts>
      <context name="Statement" attribute="Plain" lineEndContext="#stay">
        <DetectSpaces/>
        <RegExpr attribute="Comment" String="//.*|/\*.*?\*/"/>
        <RegExpr attribute="Label" String="[\w.$]+:"/>
        <RegExpr attribute="Guard" String="@!?U?P(?:\d+|T)"/>
        <RegExpr attribute="Directive" String="\.\w+" context="Operands"/>
        <RegExpr attribute="Matrix opcode" String="(?:[A-Z]*MMA|LDSM|STSM|MOVM)\b" context="Operands"/>
        <RegExpr attribute="Opcode" String="[A-Z][A-Z0-9_]*\b" context="Operands"/>
        <DetectIdentifier/>
      </context>
      <context name="Operands" attribute="Plain" lineEndContext="#pop">
        <DetectSpaces/>
        <RegExpr attribute="Comment" String="//.*|/\*.*?\*/"/>
        <RegExpr attribute="Label" String="`\(.*?\)"/>
        <RegExpr attribute="Type" String="\.(?:(?:[SUF]|BF|TF)\d+|E\dM\d)\b"/>
        <RegExpr attribute="Modifier" String="\.\w+"/>
        <RegExpr attribute="Special register" String="(?:SR_\w+(?:\.[XYZ])?|SRZ|U?RZ|U?PT|c|g?desc)\b"/>
        <RegExpr attribute="Register" String="(?:U?[RP]|S?B)\d+\b"/>
        <RegExpr attribute="Number" String="0x[0-9a-fA-F]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?|INF\b|QNAN\b"/>
        <RangeDetect attribute="String" char="&quot;" char1="&quot;"/>
        <DetectIdentifier/>
      </context>
    </contexts>
    <itemDatas>
      <itemData name="Plain" defStyleNum="dsNormal"/>
      <itemData name="Opcode" defStyleNum="dsFunction"/>
      <itemData name="Matrix opcode" defStyleNum="dsExtension"/>
      <itemData name="Modifier" defStyleNum="dsAttribute"/>
      <itemData name="Type" defStyleNum="dsDataType"/>
      <itemData name="Directive" defStyleNum="dsKeyword"/>
      <itemData name="Guard" defStyleNum="dsControlFlow"/>
      <itemData name="Label" defStyleNum="dsSpecialString"/>
      <itemData name="Register" defStyleNum="dsVariable"/>
      <itemData name="Special register" defStyleNum="dsBuiltIn"/>
      <itemData name="Number" defStyleNum="dsDecVal"/>
      <itemData name="String" defStyleNum="dsString"/>
      <itemData name="Comment" defStyleNum="dsComment"/>
    </itemDatas>
  </highlighting>
</language>
