<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE language>
<!-- CUDA's additions to KSyntaxHighlighting's own C++. -->
<language name="CUDA C++" section="Sources" version="1" kateversion="5.62" extensions="*.cu;*.cuh" license="MIT">
  <highlighting>
    <list name="qualifiers">
      <item>__align__</item>
      <item>__constant__</item>
      <item>__device__</item>
      <item>__forceinline__</item>
      <item>__global__</item>
      <item>__grid_constant__</item>
      <item>__host__</item>
      <item>__launch_bounds__</item>
      <item>__restrict__</item>
      <item>__shared__</item>
    </list>
    <list name="variables">
      <item>blockDim</item>
      <item>blockIdx</item>
      <item>gridDim</item>
      <item>threadIdx</item>
      <item>warpSize</item>
    </list>
    <contexts>
      <context name="Code" attribute="Plain" lineEndContext="#stay">
        <keyword attribute="Qualifier" String="qualifiers"/>
        <keyword attribute="Built-in variable" String="variables"/>
        <RegExpr attribute="Type" String="\b(?:dim3|(?:u?(?:char|short|int)|float|double)[234]|half2?)\b"/>
        <RegExpr attribute="Call" String="\b(?!(?:if|for|while|switch|return|sizeof|alignas|asm|volatile|decltype|int|unsigned|float|double|bool)\b)[A-Za-z_]\w*(?=\()"/>
        <IncludeRules context="##ISO C++"/>
      </context>
    </contexts>
    <itemDatas>
      <itemData name="Plain" defStyleNum="dsNormal"/>
      <itemData name="Qualifier" defStyleNum="dsKeyword"/>
      <itemData name="Built-in variable" defStyleNum="dsBuiltIn"/>
      <itemData name="Type" defStyleNum="dsDataType"/>
      <itemData name="Call" defStyleNum="dsFunction"/>
    </itemDatas>
  </highlighting>
</language>
