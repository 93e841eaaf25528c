<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE language>
<!-- A statement's first word is its opcode, so new instructions need no entry here. -->
<language name="PTX" section="Assembler" version="1" kateversion="5.62" extensions="*.ptx" license="MIT">
  <highlighting>
    <contexts>
      <context name="Statement" attribute="Plain" lineEndContext="#stay">
        <DetectSpaces/>
        <IncludeRules context="Comments"/>
        <RegExpr attribute="Label" String="[\w$]+:(?!:)"/>
        <RegExpr attribute="Guard" String="@!?%?\w+"/>
        <RegExpr attribute="Directive" String="\.\w+" context="Operands"/>
        <RegExpr attribute="Matrix opcode" String="(?:w?mma|wgmma|tcgen05|(?:ld|st|mov)matrix)(?=\.)" context="Operands"/>
        <RegExpr attribute="Opcode" String="[a-z][a-z0-9]*(?=[.\s;]|$)" context="Operands"/>
        <IncludeRules context="Values"/>
      </context>
      <context name="Operands" attribute="Plain" lineEndContext="#pop">
        <DetectSpaces/>
        <IncludeRules context="Comments"/>
        <DetectChar attribute="Plain" char=";" context="#pop"/>
        <RegExpr attribute="Type" String="\.(?:pred|(?:[bsuf]|bf|tf)\d+(?:x\d)?|u?e\dm\d(?:x\d)?)\b"/>
        <RegExpr attribute="Modifier" String="\.\w+(?:::\w+)*"/>
        <IncludeRules context="Values"/>
      </context>
      <context name="Values" attribute="Plain" lineEndContext="#stay">
        <RegExpr attribute="Special register" String="%(?:n?tid|n?ctaid|laneid|n?warpid|n?smid|clock\w*|cluster\w*|globaltimer\w*|lanemask_\w+)(?:\.[xyz])?\b"/>
        <RegExpr attribute="Register" String="%\w+"/>
        <RegExpr attribute="Label" String="\$\w+"/>
        <RegExpr attribute="Number" String="0[xXfFdD][0-9a-fA-F]+U?|\d+(?:\.\d+)?U?"/>
        <RangeDetect attribute="String" char="&quot;" char1="&quot;"/>
        <DetectIdentifier/>
      </context>
      <context name="Comments" attribute="Plain" lineEndContext="#stay">
        <RegExpr attribute="Comment" String="//.*"/>
        <Detect2Chars attribute="Comment" char="/" char1="*" context="Block comment"/>
      </context>
      <context name="Block comment" attribute="Comment" lineEndContext="#stay">
        <Detect2Chars attribute="Comment" char="*" char1="/" context="#pop"/>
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
