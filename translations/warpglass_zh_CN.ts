<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<!-- Model-translated. translations/update.py rewrites this file. -->
<TS version="2.1" language="zh_CN">
  <context>
    <name>warpglass</name>
    <message>
      <source>! marks a byte with two writers.</source>
      <translation>! 表示有两个写入者的字节。</translation>
    </message>
    <message>
      <source>%1 (the tick) %2</source>
      <translation>%1（刻度线）%2</translation>
    </message>
    <message>
      <source>%1 Its last instruction: %2</source>
      <translation>%1它的上一条指令：%2</translation>
    </message>
    <message>
      <source>%1 This build's worker can be copied to `~/%2` there.</source>
      <translation>%1可以把本次构建的工作进程复制到那里的 `~/%2`。</translation>
    </message>
    <message>
      <source>%1 added, %2 removed</source>
      <translation>新增 %1 行，删除 %2 行</translation>
    </message>
    <message>
      <source>%1 are already in `%2`. Replace them?</source>
      <translation>`%2` 中已有 %1。要替换它们吗？</translation>
    </message>
    <message>
      <source>%1 blocks</source>
      <translation>%1 个线程块</translation>
    </message>
    <message>
      <source>%1 candidates</source>
      <translation>%1 个候选</translation>
    </message>
    <message>
      <source>%1 cannot act either</source>
      <translation>%1 也无法生效</translation>
    </message>
    <message>
      <source>%1 differs in %2 of %3 values, by up to %4. %5</source>
      <translation>%1 的 %3 个值中有 %2 个不同，最大相差 %4。%5</translation>
    </message>
    <message>
      <source>%1 estimated for the %2, and not timed</source>
      <translation>为 %2 估计为 %1，未经计时</translation>
    </message>
    <message>
      <source>%1 files</source>
      <translation>%1 个文件</translation>
    </message>
    <message>
      <source>%1 for %2</source>
      <translation>%1（%2）</translation>
    </message>
    <message>
      <source>%1 instructions</source>
      <translation>%1 条指令</translation>
    </message>
    <message>
      <source>%1 is already in `%2`. Replace it?</source>
      <translation>`%2` 中已有 %1。要替换它吗？</translation>
    </message>
    <message>
      <source>%1 is not computed yet</source>
      <translation>%1 尚未算出</translation>
    </message>
    <message>
      <source>%1 is outside the sampled blocks</source>
      <translation>%1 不在抽样的线程块内</translation>
    </message>
    <message>
      <source>%1 is the same.</source>
      <translation>%1 相同。</translation>
    </message>
    <message>
      <source>%1 left over</source>
      <translation>剩余 %1</translation>
    </message>
    <message>
      <source>%1 lines</source>
      <translation>%1 行</translation>
    </message>
    <message>
      <source>%1 more steps change</source>
      <translation>另有 %1 个步骤改变</translation>
    </message>
    <message>
      <source>%1 of %2</source>
      <translation>%1 / %2</translation>
    </message>
    <message>
      <source>%1 of %2 blocks judged</source>
      <translation>已判定 %1 / %2 个线程块</translation>
    </message>
    <message>
      <source>%1 of %2 instructions</source>
      <translation>%1 / %2 条指令</translation>
    </message>
    <message>
      <source>%1 of %2 kernels compile so far.</source>
      <translation>目前 %2 个内核中有 %1 个可以编译。</translation>
    </message>
    <message>
      <source>%1 of %2 kernels compile.</source>
      <translation>%2 个内核中有 %1 个可以编译。</translation>
    </message>
    <message>
      <source>%1 of %2 nibbles were lost; click one for its thread</source>
      <translation>%2 个半字节中丢失了 %1 个；单击可查看其线程</translation>
    </message>
    <message>
      <source>%1 of %2 values are wrong; click one for its thread</source>
      <translation>%2 个值中有 %1 个错误；单击可查看其线程</translation>
    </message>
    <message>
      <source>%1 pipeline stages take %2.</source>
      <translation>%1 级流水线共占 %2。</translation>
    </message>
    <message>
      <source>%1 registers, %2 of shared memory.</source>
      <translation>%1 个寄存器，%2 共享内存。</translation>
    </message>
    <message>
      <source>%1 replaced</source>
      <translation>已替换 %1 处</translation>
    </message>
    <message>
      <source>%1 short of k%2</source>
      <translation>比 k%2 少 %1</translation>
    </message>
    <message>
      <source>%1 timed and %2 pruned in %3</source>
      <translation>已计时 %1 个，剪除 %2 个，用时 %3</translation>
    </message>
    <message>
      <source>%1 unchanged lines</source>
      <translation>%1 行未改变</translation>
    </message>
    <message>
      <source>%1 unused</source>
      <translation>%1 未使用</translation>
    </message>
    <message>
      <source>%1 variant</source>
      <translation>%1 变体</translation>
    </message>
    <message>
      <source>%1 warnings</source>
      <translation>%1 条警告</translation>
    </message>
    <message>
      <source>%1 warpgroups</source>
      <translation>%1 个 warpgroup</translation>
    </message>
    <message>
      <source>%1 warps</source>
      <translation>%1 个 warp</translation>
    </message>
    <message>
      <source>%1 with it, %2 without</source>
      <translation>开启时 %1，关闭时 %2</translation>
    </message>
    <message>
      <source>%1 · judged on sampled blocks</source>
      <translation>%1 · 按抽样的线程块判定</translation>
    </message>
    <message>
      <source>%1 · the first blocks</source>
      <translation>%1 · 最初的线程块</translation>
    </message>
    <message>
      <source>%1 × %2 threads</source>
      <translation>%1 × %2 个线程</translation>
    </message>
    <message>
      <source>%1 → stage %2</source>
      <translation>%1 → 第 %2 级</translation>
    </message>
    <message>
      <source>%1% of peak</source>
      <translation>峰值的 %1%</translation>
    </message>
    <message>
      <source>%1% of the estimated time.</source>
      <translation>占估计时间的 %1%。</translation>
    </message>
    <message>
      <source>%1, %2 multiprocessors, %3 of memory.</source>
      <translation>%1，%2 个多处理器，%3 显存。</translation>
    </message>
    <message>
      <source>%1, on %2 GPUs</source>
      <translation>%1，在 %2 个 GPU 上</translation>
    </message>
    <message>
      <source>%1, phase %2</source>
      <translation>%1，阶段 %2</translation>
    </message>
    <message>
      <source>%1-byte swizzle</source>
      <translation>%1 字节 swizzle</translation>
    </message>
    <message>
      <source>%1-way</source>
      <translation>%1 路</translation>
    </message>
    <message>
      <source>%1/%2 · %3 · warp %4, lanes %5</source>
      <translation>%1/%2 · %3 · warp %4，lane %5</translation>
    </message>
    <message>
      <source>&amp;About warpglass</source>
      <translation>关于 warpglass(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Arrangement</source>
      <translation>面板排列(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Back to the Start</source>
      <translation>回到开头(&amp;B)</translation>
    </message>
    <message>
      <source>&amp;Close Tab</source>
      <translation>关闭标签页(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Command Palette</source>
      <translation>命令面板(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Compile Without Saving</source>
      <translation>编译但不保存(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Continue</source>
      <translation>继续(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Copy</source>
      <translation>复制(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Debug</source>
      <translation>调试(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Debug or Continue</source>
      <translation>调试或继续(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Discard</source>
      <translation>放弃(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation>编辑(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;Export Kernel</source>
      <translation>导出内核(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Find</source>
      <translation>查找(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Go to Line…</source>
      <translation>转到行(&amp;G)…</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Kernel</source>
      <translation>内核(&amp;K)</translation>
    </message>
    <message>
      <source>&amp;Language</source>
      <translation>语言(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;Lessons</source>
      <translation>课程(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;New Kernel</source>
      <translation>新建内核(&amp;N)</translation>
    </message>
    <message>
      <source>&amp;Next Problem</source>
      <translation>下一个问题(&amp;N)</translation>
    </message>
    <message>
      <source>&amp;Open…</source>
      <translation>打开(&amp;O)…</translation>
    </message>
    <message>
      <source>&amp;Panels</source>
      <translation>面板(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Paste</source>
      <translation>粘贴(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Pin for Comparison</source>
      <translation>固定以供比较(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Presentation Mode</source>
      <translation>演示模式(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Quick Fix</source>
      <translation>快速修复(&amp;Q)</translation>
    </message>
    <message>
      <source>&amp;Quit</source>
      <translation>退出(&amp;Q)</translation>
    </message>
    <message>
      <source>&amp;Redo</source>
      <translation>重做(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Replace</source>
      <translation>替换(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Run</source>
      <translation>运行(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Run Until</source>
      <translation>运行直到(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Save</source>
      <translation>保存(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Stop</source>
      <translation>停止(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Target</source>
      <translation>目标(&amp;T)</translation>
    </message>
    <message>
      <source>&amp;Theme</source>
      <translation>主题(&amp;T)</translation>
    </message>
    <message>
      <source>&amp;Tune</source>
      <translation>调优(&amp;T)</translation>
    </message>
    <message>
      <source>&amp;Undo</source>
      <translation>撤销(&amp;U)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>&amp;Without the Rule</source>
      <translation>关闭规则(&amp;W)</translation>
    </message>
    <message>
      <source>&amp;Wrap Long Lines</source>
      <translation>自动换行(&amp;W)</translation>
    </message>
    <message>
      <source>(edited)</source>
      <translation>（已修改）</translation>
    </message>
    <message>
      <source>(its first part)</source>
      <translation>（前一部分）</translation>
    </message>
    <message>
      <source>+ marks one that has more threads.</source>
      <translation>+ 表示还有更多线程。</translation>
    </message>
    <message>
      <source>0, 1 or 2</source>
      <translation>0、1 或 2</translation>
    </message>
    <message>
      <source>0, since the tile starts where the swizzle's pattern does.</source>
      <translation>为 0，因为分块的起点与 swizzle 图案的起点重合。</translation>
    </message>
    <message>
      <source>1 / (1 + exp(-x)).</source>
      <translation>即 1 / (1 + exp(-x))。</translation>
    </message>
    <message>
      <source>1 / x, rounded as asked.</source>
      <translation>1 / x，按要求舍入。</translation>
    </message>
    <message>
      <source>1 / x.</source>
      <translation>倒数 1 / x。</translation>
    </message>
    <message>
      <source>1 block</source>
      <translation>1 个线程块</translation>
    </message>
    <message>
      <source>1 file</source>
      <translation>1 个文件</translation>
    </message>
    <message>
      <source>1 if the predicate holds in any lane of the warp, else 0.</source>
      <translation>谓词在 warp 的任一 lane 中成立则为 1，否则为 0。</translation>
    </message>
    <message>
      <source>1 if the predicate holds in every lane of the warp, else 0.</source>
      <translation>谓词在 warp 的每个 lane 中都成立则为 1，否则为 0。</translation>
    </message>
    <message>
      <source>1 if {0} is MN-major.</source>
      <translation>{0} 为 MN 主序时为 1。</translation>
    </message>
    <message>
      <source>1 over the square root, rounded once to nearest.</source>
      <translation>平方根的倒数，只舍入一次到最近值。</translation>
    </message>
    <message>
      <source>1 register a thread</source>
      <translation>每线程 1 个寄存器</translation>
    </message>
    <message>
      <source>10 to this power.</source>
      <translation>10 的幂。</translation>
    </message>
    <message>
      <source>128 bytes a line, over the banks</source>
      <translation>每行 128 字节，按 bank 排列</translation>
    </message>
    <message>
      <source>128 threads copy 128 int4 values. If each took one value, two threads would rewrite every byte, and one of them would lose.</source>
      <translation>128 个线程复制 128 个 int4 值。如果每个线程各取一个值，每个字节都会被两个线程重写，其中一方的结果就会丢失。</translation>
    </message>
    <message>
      <source>16 bytes of each row, as ldmatrix reads</source>
      <translation>每行 16 字节，即 ldmatrix 的读法</translation>
    </message>
    <message>
      <source>2 to this power.</source>
      <translation>2 的幂。</translation>
    </message>
    <message>
      <source>2:4 sparse GEMM on uint8</source>
      <translation>uint8 上的 2:4 稀疏 GEMM</translation>
    </message>
    <message>
      <source>; </source>
      <translation>；</translation>
    </message>
    <message>
      <source>= {0}</source>
      <translation>= {0}</translation>
    </message>
    <message>
      <source>A &amp;Write to an Element…</source>
      <translation>写入某个元素(&amp;W)…</translation>
    </message>
    <message>
      <source>A 16-byte chunk's number is XORed with that of its 128-byte line, modulo {0}. {1}</source>
      <translation>16 字节小块的编号与其所在 128 字节行的编号（模 {0}）做异或。{1}</translation>
    </message>
    <message>
      <source>A 3 x 3 convolution is a GEMM whose rows are the image's patches. `T.im2col` gathers one tile of them at a time, with zeros for padding.</source>
      <translation>3 x 3 卷积就是以各个图像块为行的 GEMM。`T.im2col` 每次收集其中一个分块，并以零填充边缘。</translation>
    </message>
    <message>
      <source>A Condition…</source>
      <translation>某个条件…</translation>
    </message>
    <message>
      <source>A CuTe layout, a Triton linear layout or a T.Fragment</source>
      <translation>CuTe 布局、Triton 线性布局或 T.Fragment</translation>
    </message>
    <message>
      <source>A GEMM whose K is 0</source>
      <translation>K 为 0 的 GEMM</translation>
    </message>
    <message>
      <source>A GEMM with int4 weights</source>
      <translation>int4 权重的 GEMM</translation>
    </message>
    <message>
      <source>A GPU runs all {1} blocks, and {0} of them cannot be judged without the others, since {2}. Choose Simulator in the Run panel.</source>
      <translation>GPU 会运行全部 {1} 个线程块，而其中 {0} 个无法脱离其余线程块判定，因为{2}。请在“运行”面板中选择“模拟器”。</translation>
    </message>
    <message>
      <source>A GPU runs all {1} blocks, and {0} of them cannot be judged without the others, since {2}. Leave out `--blocks`, or add `--on sim`.</source>
      <translation>GPU 会运行全部 {1} 个线程块，而其中 {0} 个无法脱离其余线程块判定，因为{2}。请去掉 `--blocks`，或加上 `--on sim`。</translation>
    </message>
    <message>
      <source>A TMA box must start on a multiple of 16 bytes along the last axis of `{0}`, but that of {1} starts at {2}.</source>
      <translation>TMA box 必须在 `{0}` 的最后一个轴上从 16 字节的倍数处开始，但{1} 的 box 从 {2} 开始。</translation>
    </message>
    <message>
      <source>A TMA store cannot start before `{0}` does, but that of {1} has the coordinate {2}.</source>
      <translation>TMA 存储不能在 `{0}` 的起点之前开始，但{1} 的存储坐标是 {2}。</translation>
    </message>
    <message>
      <source>A Write to a Byte…</source>
      <translation>写入某个字节…</translation>
    </message>
    <message>
      <source>A banner before the worker's greeting was passed over. It ends: %1</source>
      <translation>已跳过工作进程握手消息之前的横幅文字。其结尾是：%1</translation>
    </message>
    <message>
      <source>A barrier holds {0} here.</source>
      <translation>一个屏障在此处挡住了{0}。</translation>
    </message>
    <message>
      <source>A barrier is missing.</source>
      <translation>缺少一个屏障。</translation>
    </message>
    <message>
      <source>A barrier waits for 1 to {0} arrivals, not {1}.</source>
      <translation>屏障等待 1 到 {0} 次到达，而不是 {1} 次。</translation>
    </message>
    <message>
      <source>A barrier's number is from 0 to {0}, but `{1}` is not known to be. Use a constant, or take it modulo {2}.</source>
      <translation>屏障编号的范围是 0 到 {0}，但无法确定 `{1}` 在此范围内。请使用常量，或对 {2} 取模。</translation>
    </message>
    <message>
      <source>A bitwise reduction needs a tensor map of integers.</source>
      <translation>按位归约需要整数的张量映射。</translation>
    </message>
    <message>
      <source>A block has 1 to {0} threads, not {1}. Use a count in that range, best a multiple of 32.</source>
      <translation>一个线程块有 1 到 {0} 个线程，而不是 {1} 个。请使用此范围内的数，最好是 32 的倍数。</translation>
    </message>
    <message>
      <source>A block runs for too long to be traced, so there is no estimate. Give the launch smaller sizes.</source>
      <translation>一个线程块运行太久，无法跟踪，因此没有估计。请在启动配置中使用更小的尺寸。</translation>
    </message>
    <message>
      <source>A buffer has at most {0} axes, not {1}. Merge some.</source>
      <translation>缓冲区最多有 {0} 个轴，而不是 {1} 个。请合并一些轴。</translation>
    </message>
    <message>
      <source>A buffer of shape {0} is far too large for the chip. Work on smaller tiles.</source>
      <translation>形状为 {0} 的缓冲区对芯片来说实在太大。请使用更小的分块。</translation>
    </message>
    <message>
      <source>A bulk copy moves a multiple of 16 bytes, but that of {0} has {1}.</source>
      <translation>批量复制的字节数必须是 16 的倍数，而{0}的是 {1}。</translation>
    </message>
    <message>
      <source>A bytes literal holds only ASCII characters. Use escapes for the others.</source>
      <translation>bytes 字面量只能包含 ASCII 字符。其他字符请使用转义。</translation>
    </message>
    <message>
      <source>A choice needs two or more `option` fields, each followed by its `when`.</source>
      <translation>选择题需要至少两个 `option` 字段，每个后面跟着它的 `when`。</translation>
    </message>
    <message>
      <source>A click needs a `buffer`, and `layout` among the `panels`.</source>
      <translation>点击题需要 `buffer`，并且 `panels` 中要有 `layout`。</translation>
    </message>
    <message>
      <source>A closing brace in an f-string closes nothing. Double it to print one.</source>
      <translation>f-string 中的右花括号没有对应的左花括号。要输出它，请写两次。</translation>
    </message>
    <message>
      <source>A cluster has 1 to {0} blocks, not {1}.</source>
      <translation>一个簇有 1 到 {0} 个线程块，而不是 {1} 个。</translation>
    </message>
    <message>
      <source>A cluster's blocks along the three axes.</source>
      <translation>一个簇沿三个轴的线程块数。</translation>
    </message>
    <message>
      <source>A comprehension cannot unpack its element. Add another `for`.</source>
      <translation>推导式不能解包其元素。请再加一个 `for`。</translation>
    </message>
    <message>
      <source>A condition keeps some lanes of the warp from this `T.{0}`, so they are left out of it. TileLang waits for them, and may hang. Name the others in `mask`, and read from no lane outside it.</source>
      <translation>有条件使 warp 的一些 lane 到不了这个 `T.{0}`，因此它们不参与其中。TileLang 会等待它们，可能挂起。请在 `mask` 中列出其余的 lane，且不要读取掩码之外的 lane。</translation>
    </message>
    <message>
      <source>A dtype of %1 bits. Called with a value, it casts the value.</source>
      <translation>%1 位的数据类型。以一个值调用它时，会转换该值的类型。</translation>
    </message>
    <message>
      <source>A fall from wgmma in fp8 attention</source>
      <translation>fp8 注意力中 wgmma 的回退</translation>
    </message>
    <message>
      <source>A fault in warpglass itself ended the session: %1</source>
      <translation>warpglass 自身的错误导致调试会话结束：%1</translation>
    </message>
    <message>
      <source>A fault in warpglass itself: %1</source>
      <translation>warpglass 自身的错误：%1</translation>
    </message>
    <message>
      <source>A fault in warpglass itself: {0}</source>
      <translation>warpglass 自身的错误：{0}</translation>
    </message>
    <message>
      <source>A formula holds only facts, whole numbers, strings, `+ - * // % ^`, comparisons, `in`, `and`, `or`, `not` and `if else`.</source>
      <translation>公式只能包含事实、整数、字符串、`+ - * // % ^`、比较、`in`、`and`、`or`、`not` 和 `if else`。</translation>
    </message>
    <message>
      <source>A formula in this text lacks its closing brace. Double an opening brace that is only text.</source>
      <translation>这段文字中有公式缺少右花括号。仅作为文字的左花括号请写两次。</translation>
    </message>
    <message>
      <source>A grid is fixed before the kernel starts, so it cannot read a tensor. Pass the count as a scalar argument.</source>
      <translation>网格在内核开始之前就已确定，因此不能读取张量。请把数量作为标量参数传入。</translation>
    </message>
    <message>
      <source>A grid of {0} blocks cannot be cut into clusters of {1}. Round the grid up, and guard the last blocks.</source>
      <translation>{0} 个线程块的网格无法分成每簇 {1} 个。请把网格向上取整，并为最后几个线程块加上条件。</translation>
    </message>
    <message>
      <source>A grouped GEMM</source>
      <translation>分组 GEMM</translation>
    </message>
    <message>
      <source>A is %1, B is %2, and C is %3.</source>
      <translation>A 为 %1，B 为 %2，C 为 %3。</translation>
    </message>
    <message>
      <source>A keeps {0} of each {1} values along K, and the metadata says which.</source>
      <translation>A 沿 K 每 {1} 个值保留 {0} 个，由元数据指明是哪些。</translation>
    </message>
    <message>
      <source>A kernel cannot call the kernel `{0}`. Make that one a `@T.macro`.</source>
      <translation>内核不能调用内核 `{0}`。请把后者改为 `@T.macro`。</translation>
    </message>
    <message>
      <source>A kernel needs `{0}`, but `async` is not supported, nor is a class that has a library's base or changes how attributes work. Use plain functions and values.</source>
      <translation>内核需要 `{0}`，但不支持 `async`，也不支持继承库中的基类或改变属性行为的类。请使用普通的函数和值。</translation>
    </message>
    <message>
      <source>A kernel needs a value from this loop, which calls a library. Write the value in the file.</source>
      <translation>内核需要此循环得出的值，而它调用了库。请把值写在文件中。</translation>
    </message>
    <message>
      <source>A kernel that takes a tensor of pointers can be run, but not timed.</source>
      <translation>接受指针张量的内核可以运行，但不能计时。</translation>
    </message>
    <message>
      <source>A launch cannot describe `{0}`, whose type is {1}.</source>
      <translation>启动配置无法描述 `{0}`，它的类型是 {1}。</translation>
    </message>
    <message>
      <source>A launch cannot describe the kind of tensor map that `{0}` has.</source>
      <translation>启动配置无法描述 `{0}` 这种张量映射。</translation>
    </message>
    <message>
      <source>A launch has one to three axes, not {0}.</source>
      <translation>一次启动有一到三个轴，而不是 {0} 个。</translation>
    </message>
    <message>
      <source>A launcher cannot clear the strided output `{0}`. Make it an argument, and clear it before the call.</source>
      <translation>启动函数无法清零带步幅的输出 `{0}`。请把它改为参数，并在调用前清零。</translation>
    </message>
    <message>
      <source>A launcher is a command with its quotes closed, such as `ssh box`.</source>
      <translation>启动器是一条引号闭合的命令，例如 `ssh box`。</translation>
    </message>
    <message>
      <source>A layout is fixed at compile time, so it cannot depend on `{0}`.</source>
      <translation>布局在编译期确定，因此不能依赖 `{0}`。</translation>
    </message>
    <message>
      <source>A layout over a tile has two modes, the thread and the value, and this has {0}. Leave the tile's shape out to draw it as a layout of memory.</source>
      <translation>分块上的布局有线程和值两个模（mode），而这个有 {0} 个。去掉分块的形状，就可以把它画成内存布局。</translation>
    </message>
    <message>
      <source>A layout's text may have {0} bytes, and this has {1}.</source>
      <translation>布局的文本最多 {0} 字节，而这段有 {1} 字节。</translation>
    </message>
    <message>
      <source>A load cannot release. Use relaxed, acquire or seq_cst.</source>
      <translation>加载不能是 release。请使用 relaxed、acquire 或 seq_cst。</translation>
    </message>
    <message>
      <source>A loop has 1 to {0} axes, not {1}.</source>
      <translation>循环有 1 到 {0} 个轴，而不是 {1} 个。</translation>
    </message>
    <message>
      <source>A loop that runs on the device cannot have an `else`. Keep a flag in a `T.alloc_var`.</source>
      <translation>在设备上运行的循环不能带 `else`。请在 `T.alloc_var` 中保存一个标志。</translation>
    </message>
    <message>
      <source>A matrix of shape {0} does not transpose to one of shape {1}.</source>
      <translation>形状为 {0} 的矩阵转置后不是形状 {1}。</translation>
    </message>
    <message>
      <source>A matrix times a vector, written thread by thread. Each lane sums its share of a row, and shuffles add up the 32 shares.</source>
      <translation>矩阵乘向量，按线程逐个编写。每个 lane 对一行中自己的部分求和，再用 shuffle 把 32 个部分加起来。</translation>
    </message>
    <message>
      <source>A number is needed here, and this is the text `{0}`.</source>
      <translation>这里需要一个数，而这是文本 `{0}`。</translation>
    </message>
    <message>
      <source>A numbered barrier counts whole warps, but {0} threads arrive here, and it waits for {1}. Use multiples of 32, or `T.alloc_barrier`.</source>
      <translation>编号屏障按整个 warp 计数，但这里有 {0} 个线程到达，而它等待 {1} 个。请使用 32 的倍数，或使用 `T.alloc_barrier`。</translation>
    </message>
    <message>
      <source>A page can judge a click on a buffer of at most {0} elements.</source>
      <translation>网页只能评判最多 {0} 个元素的缓冲区上的点击。</translation>
    </message>
    <message>
      <source>A page draws only the first {0} buffers.</source>
      <translation>网页只绘制前 {0} 个缓冲区。</translation>
    </message>
    <message>
      <source>A picture of {0} by {1} pixels is too large for PNG. Use SVG or CSV.</source>
      <translation>{0} × {1} 像素的图片对 PNG 来说太大。请使用 SVG 或 CSV。</translation>
    </message>
    <message>
      <source>A pipeline has 0 to {0} stages, not {1}. Two to four are usual.</source>
      <translation>流水线有 0 到 {0} 级，而不是 {1} 级。通常用二到四级。</translation>
    </message>
    <message>
      <source>A pipelined GEMM</source>
      <translation>流水线 GEMM</translation>
    </message>
    <message>
      <source>A pointer to an element, for C or `ptx_cp_async`; with `'r'` nothing is written through it.</source>
      <translation>指向元素的指针，供 C 代码或 `ptx_cp_async` 使用；带 `'r'` 时不会通过它写入。</translation>
    </message>
    <message>
      <source>A pointer to an element, through which C may read and write.</source>
      <translation>指向元素的指针，C 代码可通过它读写。</translation>
    </message>
    <message>
      <source>A power of integers needs a small constant exponent, or the base 2. Cast the base to a float.</source>
      <translation>整数的幂需要较小的常量指数，或以 2 为底。请把底数转换为浮点数。</translation>
    </message>
    <message>
      <source>A producer warpgroup after the kernel's {0} threads issues the loads. It keeps {1} registers a thread, and the others get {2}.</source>
      <translation>在内核的 {0} 个线程之后增加一个生产者 warpgroup 来发出加载。它每线程保留 {1} 个寄存器，其余线程各得 {2} 个。</translation>
    </message>
    <message>
      <source>A proxy fence is missing.</source>
      <translation>缺少一个代理栅栏。</translation>
    </message>
    <message>
      <source>A quote is not closed.</source>
      <translation>有引号没有闭合。</translation>
    </message>
    <message>
      <source>A race has damaged the result</source>
      <translation>数据竞争破坏了结果</translation>
    </message>
    <message>
      <source>A race may have gone unseen, since the simulator cannot finish this problem quickly. Run it there too, or run a smaller one.</source>
      <translation>可能有数据竞争未被发现，因为模拟器无法很快算完这个问题。请也在模拟器上运行，或运行更小的问题。</translation>
    </message>
    <message>
      <source>A reducer does not take absolute values itself. Pass it `T.abs` of each value.</source>
      <translation>归约器自己不取绝对值。请把每个值的 `T.abs` 传给它。</translation>
    </message>
    <message>
      <source>A register budget is a multiple of {0} from {1} to {2}, not {3}.</source>
      <translation>寄存器预算须是 {1} 到 {2} 之间 {0} 的倍数，而不是 {3}。</translation>
    </message>
    <message>
      <source>A row is verified on a GPU. {0}</source>
      <translation>条目需要在 GPU 上验证。{0}</translation>
    </message>
    <message>
      <source>A run needs a value for {0}. Give each in the Parameters panel.</source>
      <translation>运行需要 {0} 的值。请在“参数”面板中逐个给出。</translation>
    </message>
    <message>
      <source>A run needs a value for {0}. Give each with --set NAME=VALUE.</source>
      <translation>运行需要 {0} 的值。请用 --set NAME=VALUE 逐个给出。</translation>
    </message>
    <message>
      <source>A run on a GPU is placed here, under what its memory and its matrix units allow.</source>
      <translation>GPU 上的运行会标在这里，位于内存和矩阵单元所允许的上限之下。</translation>
    </message>
    <message>
      <source>A shift by {0} is negative. Shift the other way.</source>
      <translation>移位量 {0} 是负数。请朝反方向移位。</translation>
    </message>
    <message>
      <source>A size cannot be negative or read from a tensor, but this shape is {0}.</source>
      <translation>尺寸不能为负，也不能从张量中读取，但此形状是 {0}。</translation>
    </message>
    <message>
      <source>A size is an integer of 32 or 64 bits, not {0}.</source>
      <translation>尺寸是 32 或 64 位整数，而不是 {0}。</translation>
    </message>
    <message>
      <source>A slice cannot be indexed again. Index `{0}` itself.</source>
      <translation>切片不能再次索引。请直接索引 `{0}`。</translation>
    </message>
    <message>
      <source>A slice of a buffer cannot have a step. Use a `T.Parallel` loop.</source>
      <translation>缓冲区的切片不能带步长。请使用 `T.Parallel` 循环。</translation>
    </message>
    <message>
      <source>A step cannot be 0.</source>
      <translation>步长不能为 0。</translation>
    </message>
    <message>
      <source>A step that is more than a `title` and a `text` asks exactly one question, with one of {0}.</source>
      <translation>除 `title` 和 `text` 外还有其他内容的步骤，必须用 {0} 之一提出恰好一个问题。</translation>
    </message>
    <message>
      <source>A store cannot acquire. Use relaxed, release or seq_cst.</source>
      <translation>存储不能是 acquire。请使用 relaxed、release 或 seq_cst。</translation>
    </message>
    <message>
      <source>A stride cannot be negative or read from a tensor, but this one is {0}.</source>
      <translation>步幅不能为负，也不能从张量中读取，但这个步幅是 {0}。</translation>
    </message>
    <message>
      <source>A swizzle is 32, 64 or 128 bytes wide, not {0}.</source>
      <translation>swizzle 的宽度是 32、64 或 128 字节，而不是 {0}。</translation>
    </message>
    <message>
      <source>A swizzle is 32, 64 or 128 bytes wide, or 0 for none, not {0}.</source>
      <translation>swizzle 的宽度是 32、64 或 128 字节，或用 0 表示不使用，而不是 {0}。</translation>
    </message>
    <message>
      <source>A swizzled K-major row must hold the instruction's whole depth, which is {0} bytes.</source>
      <translation>经 swizzle 的 K 主序的一行必须容纳指令的全部深度，即 {0} 字节。</translation>
    </message>
    <message>
      <source>A tensor can be made once from an argument that is annotated `T.ptr`, or from an element of a tensor of those.</source>
      <translation>可以由标注为 `T.ptr` 的参数创建一次张量，或由此类指针张量的元素创建张量。</translation>
    </message>
    <message>
      <source>A tensor map for im2col cannot be passed to a GPU yet. Run the kernel on the simulator.</source>
      <translation>im2col 的张量映射还不能传给 GPU。请在模拟器上运行内核。</translation>
    </message>
    <message>
      <source>A tensor-core multiply takes a whole warp of {0} threads, and this block has {1}. Use at least {0}.</source>
      <translation>张量核心乘法需要一个完整的 warp（{0} 个线程），而此线程块只有 {1} 个。请至少使用 {0} 个。</translation>
    </message>
    <message>
      <source>A test starts the worker there, and shows which GPU it finds.</source>
      <translation>测试会在那里启动工作进程，并显示它找到的 GPU。</translation>
    </message>
    <message>
      <source>A text in quotes is needed here, and this is the number {0}.</source>
      <translation>这里需要带引号的文本，而这是数 {0}。</translation>
    </message>
    <message>
      <source>A thread has more than {0} bytes of local memory, which is more than the simulator gives it.</source>
      <translation>一个线程的局部内存超过 {0} 字节，超出了模拟器的上限。</translation>
    </message>
    <message>
      <source>A thread needs about {0} registers and can have {1}, so the rest spill to local memory. Use more threads or smaller tiles.</source>
      <translation>一个线程约需 {0} 个寄存器，而最多可用 {1} 个，其余的会溢出到局部内存。请使用更多线程或更小的分块。</translation>
    </message>
    <message>
      <source>A thread waits for memory {0} times, one after another. Load ahead with more stages, or keep more warps resident.</source>
      <translation>一个线程要接连等待内存 {0} 次。请用更多级提前加载，或让更多 warp 驻留。</translation>
    </message>
    <message>
      <source>A tile of shape {0} does not fit the {1} axes of `{2}`. Use `T.reshape` on one side.</source>
      <translation>形状为 {0} 的分块与 `{2}` 的 {1} 个轴不匹配。请在一侧使用 `T.reshape`。</translation>
    </message>
    <message>
      <source>A tile of {0} cannot be drawn. It needs 1 to {1} elements, on at most {2} axes.</source>
      <translation>无法画出 {0} 的分块。它需要有 1 到 {1} 个元素，且最多 {2} 个轴。</translation>
    </message>
    <message>
      <source>A tool could not be started: {0}.</source>
      <translation>无法启动某个工具：{0}。</translation>
    </message>
    <message>
      <source>A translation must come after its `{0}`.</source>
      <translation>译文必须写在它的 `{0}` 之后。</translation>
    </message>
    <message>
      <source>A vector dtype is supported for values and on-chip buffers. Here, use {0} with a last axis that is {1} times as long.</source>
      <translation>向量 dtype 可用于值和片上缓冲区。这里请改用 {0}，并把最后一个轴加长到 {1} 倍。</translation>
    </message>
    <message>
      <source>A vector of the chosen lanes of these vectors.</source>
      <translation>由这些向量中选定的分量组成的向量。</translation>
    </message>
    <message>
      <source>A vector with this value in every lane.</source>
      <translation>每个分量都是该值的向量。</translation>
    </message>
    <message>
      <source>A view of shape {0} and dtype {1} does not have as many bits as `{2}`, of shape {3} and dtype {4}.</source>
      <translation>形状为 {0}、类型为 {1} 的视图，与形状为 {3}、类型为 {4} 的 `{2}` 位数不同。</translation>
    </message>
    <message>
      <source>A wait for `{0}` is missing.</source>
      <translation>缺少对 `{0}` 的一次等待。</translation>
    </message>
    <message>
      <source>A warp executes `{0}` together, but it is reached by {1} without {2}. Make the condition around it the same for all threads of a warp.</source>
      <translation>一个 warp 须共同执行 `{0}`，但{1} 到达了这里，而{2} 没有。请让外层条件对一个 warp 的所有线程都相同。</translation>
    </message>
    <message>
      <source>A warp uses {0}% of the {1} sectors of `{2}` that it touches at once. Have neighbouring threads take neighbouring elements.</source>
      <translation>一个 warp 一次触及 `{2}` 的 {1} 个扇区，只用到其中的 {0}%。请让相邻的线程访问相邻的元素。</translation>
    </message>
    <message>
      <source>A warp {0} here for {1} cycles.</source>
      <translation>一个 warp 在此{0} {1} 个周期。</translation>
    </message>
    <message>
      <source>A watch holds only variables, elements, numbers, Python's operators, `abs`, `isnan` and `isinf`.</source>
      <translation>监视表达式只能包含变量、元素、数字、Python 运算符、`abs`、`isnan` 和 `isinf`。</translation>
    </message>
    <message>
      <source>A wgmma needs a whole warpgroup of 128 threads, and {0} are in none.</source>
      <translation>wgmma 需要由 128 个线程组成的完整 warpgroup，而{0}不属于任何一个。</translation>
    </message>
    <message>
      <source>A whole number</source>
      <translation>一个整数</translation>
    </message>
    <message>
      <source>A whole number is needed here, and this is {0}.</source>
      <translation>此处需要整数，而这是 {0}。</translation>
    </message>
    <message>
      <source>A write to `{0}`</source>
      <translation>对 `{0}` 的写入</translation>
    </message>
    <message>
      <source>A write to byte {0} of `{1}`</source>
      <translation>对 `{1}` 第 {0} 字节的写入</translation>
    </message>
    <message>
      <source>About %1</source>
      <translation>约 %1</translation>
    </message>
    <message>
      <source>About warpglass</source>
      <translation>关于 warpglass</translation>
    </message>
    <message>
      <source>About {0} µs on the {1}, limited by {2}. The floor is {3} µs.</source>
      <translation>在 {1} 上约 {0} µs，受限于{2}。下限为 {3} µs。</translation>
    </message>
    <message>
      <source>Access</source>
      <translation>访问</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>Add `{0}` after line {1}</source>
      <translation>在第 {1} 行之后添加 `{0}`</translation>
    </message>
    <message>
      <source>Add a Folder of Lessons</source>
      <translation>添加课程文件夹</translation>
    </message>
    <message>
      <source>Add a Folder of Lessons…</source>
      <translation>添加课程文件夹…</translation>
    </message>
    <message>
      <source>Add or Edit Hosts…</source>
      <translation>添加或编辑主机…</translation>
    </message>
    <message>
      <source>Add with `T.atomic_add`</source>
      <translation>用 `T.atomic_add` 累加</translation>
    </message>
    <message>
      <source>Adds a tile to a tensor by TMA.</source>
      <translation>用 TMA 把一个分块加到张量上。</translation>
    </message>
    <message>
      <source>Adds a warpgroup that only issues loads.</source>
      <translation>增加一个只发出加载的 warpgroup。</translation>
    </message>
    <message>
      <source>Adds four neighbouring elements, each atomically.</source>
      <translation>对四个相邻元素分别做原子加。</translation>
    </message>
    <message>
      <source>Adds the dot product of four neighbouring bytes of A and of B to the element C.</source>
      <translation>把 A 与 B 各四个相邻字节的点积加到元素 C 上。</translation>
    </message>
    <message>
      <source>Adds the product of the tiles A and B to the fragment C, on the tensor cores.</source>
      <translation>在张量核心上把分块 A 与 B 的乘积加到片段 C 上。</translation>
    </message>
    <message>
      <source>Adds to an element or a tile atomically, and can give an element's previous value.</source>
      <translation>对元素或分块做原子加，并可给出元素原先的值。</translation>
    </message>
    <message>
      <source>Adds two neighbouring elements, each atomically.</source>
      <translation>对两个相邻元素分别做原子加。</translation>
    </message>
    <message>
      <source>Adds two pairs, lane by lane.</source>
      <translation>两对数逐分量相加。</translation>
    </message>
    <message>
      <source>All lessons</source>
      <translation>全部课程</translation>
    </message>
    <message>
      <source>All threads hold the same array, so this is a tile operation, which happens once. For each thread to do it, loop over the elements.</source>
      <translation>所有线程持有相同的数组，因此这是一个分块操作，只执行一次。要让每个线程都执行，请对元素写循环。</translation>
    </message>
    <message>
      <source>Allow this times 1 + |expected|. With 0, the kernel's roundings decide:</source>
      <translation>允许的误差为此值乘以 1 + |期望值|。为 0 时由内核的舍入决定：</translation>
    </message>
    <message>
      <source>Also Use %1</source>
      <translation>同时使用 %1</translation>
    </message>
    <message>
      <source>Also keep the contents of each call's tensors</source>
      <translation>同时保存每次调用的张量内容</translation>
    </message>
    <message>
      <source>Always 1 for tcgen05.</source>
      <translation>对 tcgen05 恒为 1。</translation>
    </message>
    <message>
      <source>An `if`, written as `with`; it holds a `Then` and perhaps an `Else`.</source>
      <translation>用 `with` 写成的 `if`；其中有一个 `Then`，还可以有一个 `Else`。</translation>
    </message>
    <message>
      <source>An access to `{0}` must start on a multiple of {1} bytes, but that of {2} starts at byte {3}, which is not on one.</source>
      <translation>对 `{0}` 的访问必须从 {1} 字节的倍数处开始，而{2}的访问从第 {3} 字节开始，没有对齐。</translation>
    </message>
    <message>
      <source>An access to `{0}` must start on a multiple of {1} bytes, but that of {2} starts at element {3}, which is not on one.</source>
      <translation>对 `{0}` 的访问必须从 {1} 字节的倍数处开始，但{2} 的访问从元素 {3} 开始，并未对齐。</translation>
    </message>
    <message>
      <source>An argument without a name follows one with a name. Name it, or move it forward.</source>
      <translation>无名参数跟在了具名参数之后。请为它加上名称，或把它前移。</translation>
    </message>
    <message>
      <source>An arrival at `{0}` is missing.</source>
      <translation>缺少对 `{0}` 的一次到达。</translation>
    </message>
    <message>
      <source>An earlier version · %1</source>
      <translation>较早的版本 · %1</translation>
    </message>
    <message>
      <source>An exported launcher cannot compute `{0}`. Work it out before the call, and pass it as an integer argument.</source>
      <translation>导出的启动函数无法计算 `{0}`。请在调用前算好，并作为整数参数传入。</translation>
    </message>
    <message>
      <source>An exported launcher cannot take `{0}`, a tensor of pointers. Launch the emitted CUDA yourself.</source>
      <translation>导出的启动器不能接受指针张量 `{0}`。请自行启动生成的 CUDA。</translation>
    </message>
    <message>
      <source>An exported launcher cannot take the {0} argument `{1}`. Declare it as float32, and cast it in the kernel.</source>
      <translation>导出的启动函数不能接受 {0} 参数 `{1}`。请把它声明为 float32，再在内核中转换。</translation>
    </message>
    <message>
      <source>An index or a size must be an integer, but {0} is {1}. Divide with `//`, or cast it.</source>
      <translation>索引或尺寸必须是整数，但 {0} 是 {1}。请用 `//` 做除法，或转换类型。</translation>
    </message>
    <message>
      <source>An int8 multiply takes 32 values along K, and this tile has 48. The path shows how real instructions cover it exactly.</source>
      <translation>一次 int8 乘法沿 K 取 32 个值，而此分块有 48 个。指令路径显示了真实指令如何恰好覆盖它。</translation>
    </message>
    <message>
      <source>An integer at compile time must fit in 64 bits, with its sign.</source>
      <translation>编译期的整数连同符号必须能用 64 位表示。</translation>
    </message>
    <message>
      <source>An integer may wrap and change its sign here, which TileLang takes to be impossible, so it gets this wrong. Put the value in a `T.alloc_var` first.</source>
      <translation>整数在这里可能回绕并改变符号，而 TileLang 认为这不可能发生，因此会算错。请先把这个值放进 `T.alloc_var`。</translation>
    </message>
    <message>
      <source>An mbarrier counts from {0} to {1}, but {2} gives it {3}.</source>
      <translation>mbarrier 的计数范围是 {0} 到 {1}，而{2}给的是 {3}。</translation>
    </message>
    <message>
      <source>An older name of `gemm`.</source>
      <translation>`gemm` 的旧名称。</translation>
    </message>
    <message>
      <source>An on-chip buffer's sizes are fixed at compile time and at least 1, but this shape is {0}. Use a tile of a fixed size.</source>
      <translation>片上缓冲区的尺寸须在编译期固定且至少为 1，但此形状是 {0}。请使用固定大小的分块。</translation>
    </message>
    <message>
      <source>An opcode, or some of its words</source>
      <translation>操作码，或其中的几个词</translation>
    </message>
    <message>
      <source>An operand of {0} rows cannot start in lane {1} of tensor memory.</source>
      <translation>有 {0} 行的操作数不能从张量内存的通道 {1} 开始。</translation>
    </message>
    <message>
      <source>Annotates a macro's parameter that is a fragment.</source>
      <translation>标注作为片段的宏参数。</translation>
    </message>
    <message>
      <source>Annotates a macro's parameter that is each thread's own.</source>
      <translation>标注每个线程私有的宏参数。</translation>
    </message>
    <message>
      <source>Annotates a macro's parameter that is in shared memory.</source>
      <translation>标注位于共享内存中的宏参数。</translation>
    </message>
    <message>
      <source>Annotates a macro's parameter that stands for the caller's variable or element, not for its value.</source>
      <translation>标注宏参数，使它代表调用者的变量或元素本身，而不是其值。</translation>
    </message>
    <message>
      <source>Annotates a row-major tensor in global memory; with `data=A.data` it is a view of `A`.</source>
      <translation>标注全局内存中的行主序张量；带 `data=A.data` 时它是 `A` 的视图。</translation>
    </message>
    <message>
      <source>Annotates a tensor with a stride, in elements, for each axis.</source>
      <translation>标注一个张量，每个轴带有以元素计的步幅。</translation>
    </message>
    <message>
      <source>Annotates an argument to which `make_tensor` gives a shape and a dtype.</source>
      <translation>标注一个参数，其形状和数据类型由 `make_tensor` 给出。</translation>
    </message>
    <message>
      <source>Another compiler's kernel has no source to compare with.</source>
      <translation>其他编译器的内核没有可供比较的源码。</translation>
    </message>
    <message>
      <source>Another lane's value.</source>
      <translation>另一个 lane 的值。</translation>
    </message>
    <message>
      <source>Another name of `abs`.</source>
      <translation>`abs` 的别名。</translation>
    </message>
    <message>
      <source>Another name of `ballot_sync`.</source>
      <translation>`ballot_sync` 的别名。</translation>
    </message>
    <message>
      <source>Another name of `barrier_wait`.</source>
      <translation>`barrier_wait` 的别名。</translation>
    </message>
    <message>
      <source>Another name of `ceildiv`.</source>
      <translation>`ceildiv` 的别名。</translation>
    </message>
    <message>
      <source>Another name of `cluster_sync`.</source>
      <translation>`cluster_sync` 的另一个名称。</translation>
    </message>
    <message>
      <source>Another name of `floordiv`.</source>
      <translation>`floordiv` 的别名。</translation>
    </message>
    <message>
      <source>Another name of `floormod`.</source>
      <translation>`floormod` 的别名。</translation>
    </message>
    <message>
      <source>Another name of `loop_break`.</source>
      <translation>`loop_break` 的另一个名称。</translation>
    </message>
    <message>
      <source>Another name of `max`.</source>
      <translation>`max` 的别名。</translation>
    </message>
    <message>
      <source>Another name of `min`.</source>
      <translation>`min` 的别名。</translation>
    </message>
    <message>
      <source>Another name of `serial`.</source>
      <translation>`serial` 的别名。</translation>
    </message>
    <message>
      <source>Another name of `unroll`.</source>
      <translation>`unroll` 的别名。</translation>
    </message>
    <message>
      <source>Another name of `vectorized`.</source>
      <translation>`vectorized` 的别名。</translation>
    </message>
    <message>
      <source>Another program changed this file, and you have edits here.</source>
      <translation>另一个程序更改了此文件，而你在这里也有修改。</translation>
    </message>
    <message>
      <source>Another program has changed the file. Save again to replace that.</source>
      <translation>另一个程序修改了该文件。再次保存即可覆盖。</translation>
    </message>
    <message>
      <source>Answer</source>
      <translation>回答</translation>
    </message>
    <message>
      <source>Any %1</source>
      <translation>任意 %1</translation>
    </message>
    <message>
      <source>Any dtype</source>
      <translation>任意数据类型</translation>
    </message>
    <message>
      <source>Any family</source>
      <translation>任意指令族</translation>
    </message>
    <message>
      <source>Any target</source>
      <translation>任意目标</translation>
    </message>
    <message>
      <source>Apply the Step's Fix</source>
      <translation>应用此步骤的修复</translation>
    </message>
    <message>
      <source>Arrangement</source>
      <translation>排列方式</translation>
    </message>
    <message>
      <source>Arrangement of the panels</source>
      <translation>面板的排列方式</translation>
    </message>
    <message>
      <source>Arrays (*.npy *.npz *.safetensors)</source>
      <translation>数组 (*.npy *.npz *.safetensors)</translation>
    </message>
    <message>
      <source>Arrives at a barrier once this thread's `ptx_cp_async` copies have landed.</source>
      <translation>在本线程的 `ptx_cp_async` 复制完成后到达屏障。</translation>
    </message>
    <message>
      <source>Arrives at a barrier, once for each thread.</source>
      <translation>到达屏障，每个线程一次。</translation>
    </message>
    <message>
      <source>Arrives at the barrier with this number, and goes on.</source>
      <translation>到达此编号的屏障，然后继续执行。</translation>
    </message>
    <message>
      <source>Arrives once at the barrier, when the multiplies that these threads started have ended.</source>
      <translation>这些线程发起的乘法结束后，到达屏障一次。</translation>
    </message>
    <message>
      <source>As &amp;CUDA with a Launcher…</source>
      <translation>带启动函数的 CUDA(&amp;C)…</translation>
    </message>
    <message>
      <source>As `ldg128`, from shared memory.</source>
      <translation>同 `ldg128`，从共享内存读取。</translation>
    </message>
    <message>
      <source>As `ldg32`, from shared memory.</source>
      <translation>同 `ldg32`，从共享内存读取。</translation>
    </message>
    <message>
      <source>As `ldg32`, giving a vector of 2 words.</source>
      <translation>同 `ldg32`，给出 2 个字的向量。</translation>
    </message>
    <message>
      <source>As `ldg32`, giving a vector of 4 words.</source>
      <translation>同 `ldg32`，给出 4 个字的向量。</translation>
    </message>
    <message>
      <source>As `ldg32`, giving a vector of 8 words.</source>
      <translation>同 `ldg32`，给出 8 个字的向量。</translation>
    </message>
    <message>
      <source>As `ldg64`, from shared memory.</source>
      <translation>同 `ldg64`，从共享内存读取。</translation>
    </message>
    <message>
      <source>As `stg128`, to shared memory.</source>
      <translation>同 `stg128`，写入共享内存。</translation>
    </message>
    <message>
      <source>As `stg32`, for a tuple of 2 words.</source>
      <translation>同 `stg32`，存储 2 个字的元组。</translation>
    </message>
    <message>
      <source>As `stg32`, for a tuple of 4 words.</source>
      <translation>同 `stg32`，存储 4 个字的元组。</translation>
    </message>
    <message>
      <source>As `stg32`, for a tuple of 8 words.</source>
      <translation>同 `stg32`，存储 8 个字的元组。</translation>
    </message>
    <message>
      <source>As `stg32`, to shared memory.</source>
      <translation>同 `stg32`，写入共享内存。</translation>
    </message>
    <message>
      <source>As `stg64`, to shared memory.</source>
      <translation>同 `stg64`，写入共享内存。</translation>
    </message>
    <message>
      <source>As a &amp;PyTorch Module…</source>
      <translation>PyTorch 模块(&amp;P)…</translation>
    </message>
    <message>
      <source>As a vector, a slice has up to {0} elements along the last axis of `{1}`.</source>
      <translation>作为向量时，切片沿 `{1}` 的最后一个轴最多有 {0} 个元素。</translation>
    </message>
    <message>
      <source>Ask "who holds {0}?" or "what does lane 7 hold?".</source>
      <translation>可以问“谁持有 {0}？”或“lane 7 持有什么？”。</translation>
    </message>
    <message>
      <source>Ask, or point at an element. Its number is the thread that holds it.</source>
      <translation>提问，或指向一个元素。元素上的数字是持有它的线程。</translation>
    </message>
    <message>
      <source>Asks L2 for a serial loop's next values.</source>
      <translation>把串行循环接下来要用的值预取到 L2。</translation>
    </message>
    <message>
      <source>Assembled and simulated, but not run on hardware</source>
      <translation>已汇编并模拟，但未在硬件上运行</translation>
    </message>
    <message>
      <source>At each step, turn to the buffer and the stage that it changed</source>
      <translation>每一步都切换到它所改变的缓冲区和级</translation>
    </message>
    <message>
      <source>At most %1</source>
      <translation>至多 %1 个</translation>
    </message>
    <message>
      <source>At the ragged end, a thread may own only part of a byte of `{0}`, so those {1} values are stored by atomic updates.</source>
      <translation>在不整齐的末端，一个线程可能只拥有 `{0}` 某个字节的一部分，因此这些 {1} 值以原子更新的方式存储。</translation>
    </message>
    <message>
      <source>At these sizes the grid is empty, so there is no block to step through.</source>
      <translation>在这些尺寸下网格为空，没有可以单步调试的线程块。</translation>
    </message>
    <message>
      <source>Atlas</source>
      <translation>图鉴</translation>
    </message>
    <message>
      <source>Atomics are counted as stores. Where many meet at one address, they take much longer.</source>
      <translation>原子操作按存储计算。许多原子操作落在同一地址时，耗时会长得多。</translation>
    </message>
    <message>
      <source>Atomics decide the result</source>
      <translation>结果取决于原子操作的顺序</translation>
    </message>
    <message>
      <source>Auto</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Awkward sizes, or N=100,129 arch=sm_80</source>
      <translation>边界尺寸，或 N=100,129 arch=sm_80</translation>
    </message>
    <message>
      <source>Axis {0} of a grid has 0 to {1} blocks, not {2}. Use larger tiles, or put the longest axis first.</source>
      <translation>网格的轴 {0} 有 0 到 {1} 个线程块，而不是 {2} 个。请使用更大的分块，或把最长的轴放在最前。</translation>
    </message>
    <message>
      <source>B is read from shared memory, and A from there or from registers.</source>
      <translation>B 从共享内存读取，A 从共享内存或寄存器读取。</translation>
    </message>
    <message>
      <source>B is read from shared memory, and A from there or from tensor memory, where C lies.</source>
      <translation>B 从共享内存读取，A 从共享内存或 C 所在的张量内存读取。</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>返回</translation>
    </message>
    <message>
      <source>Banks</source>
      <translation>Bank</translation>
    </message>
    <message>
      <source>Barrier {0}</source>
      <translation>屏障 {0}</translation>
    </message>
    <message>
      <source>Barrier {0} counts threads {1}-{2}, but is also reached by {3}.</source>
      <translation>屏障 {0} 统计线程 {1}-{2}，但{3} 也到达了它。</translation>
    </message>
    <message>
      <source>Barrier {0} is reached by {1} while it is counting threads {2}-{3}. Two groups of threads cannot use one barrier at the same time.</source>
      <translation>屏障 {0} 正在统计线程 {2}-{3} 时，{1} 到达了它。两组线程不能同时使用一个屏障。</translation>
    </message>
    <message>
      <source>Barrier {0} is told by {1} to count {2} threads while it is counting {3}. Give each count a number of its own.</source>
      <translation>屏障 {0} 正在按 {3} 个线程计数，{1}却要求它按 {2} 个计数。请给每种计数各用一个编号。</translation>
    </message>
    <message>
      <source>Barriers are numbered up to 15 and count whole warps, but {0} name barrier {1} for {2} threads.</source>
      <translation>屏障的编号至多为 15，且按完整的 warp 计数，而{0}指定了屏障 {1} 和 {2} 个线程。</translation>
    </message>
    <message>
      <source>Beside %1</source>
      <translation>对比 %1</translation>
    </message>
    <message>
      <source>Beside {0}</source>
      <translation>对比 {0}</translation>
    </message>
    <message>
      <source>Best quarter</source>
      <translation>最好的四分之一</translation>
    </message>
    <message>
      <source>Bits can be combined only in integers, and this is {0}. Use `T.reinterpret` first.</source>
      <translation>只有整数才能做位运算，而这是 {0}。请先使用 `T.reinterpret`。</translation>
    </message>
    <message>
      <source>Block</source>
      <translation>线程块</translation>
    </message>
    <message>
      <source>Block {0} matches the source when its warps run in this order.</source>
      <translation>warp 按此顺序运行时，线程块 {0} 的结果与源代码一致。</translation>
    </message>
    <message>
      <source>Block {0} must run first, and it stops at a fault. Step through that one.</source>
      <translation>线程块 {0} 必须先运行，而它因故障停止。请单步调试那个线程块。</translation>
    </message>
    <message>
      <source>Block, along %1</source>
      <translation>线程块的 %1 坐标</translation>
    </message>
    <message>
      <source>Blocks are not persistent: the stages could then not share memory with other buffers, and {0} bytes are more than the {1} that a block has here.</source>
      <translation>线程块不常驻：否则各级无法与其他缓冲区共用内存，而 {0} 字节超过了此处每个线程块可用的 {1} 字节。</translation>
    </message>
    <message>
      <source>Blocks are not persistent: their work may differ, and the GPU distributes it more evenly.</source>
      <translation>线程块不是常驻的：它们的工作量可能不同，由 GPU 分配会更均匀。</translation>
    </message>
    <message>
      <source>Blocks differ in length, and are taken in an order that keeps every multiprocessor busy to the end.</source>
      <translation>各线程块耗时不同，按能让每个多处理器一直忙到最后的顺序选取。</translation>
    </message>
    <message>
      <source>Blocks run in any order, and only an atomic that releases, read by one that acquires, orders them. Set `memory_order` on both, with a `T.sync_threads` where one thread does it for others, or give each block its own elements.</source>
      <translation>线程块以任意顺序运行，只有 release 原子操作被 acquire 原子操作读到时才为它们建立顺序。请在两者上都设置 `memory_order`，由一个线程代其他线程执行时还要加上 `T.sync_threads`；或让每个线程块使用各自的元素。</translation>
    </message>
    <message>
      <source>Blocks run in any order. Give each block its own elements, or order the two with a release and an acquire, such as a `__threadfence()` on each side of an atomic.</source>
      <translation>线程块的运行顺序是任意的。请让每个线程块处理自己的元素，或用释放和获取为二者排序，例如在原子操作两侧各加一个 `__threadfence()`。</translation>
    </message>
    <message>
      <source>Blocks run in any order. Give each block its own elements, or use an atomic.</source>
      <translation>线程块的运行顺序是任意的。请给每个线程块各自的元素，或使用原子操作。</translation>
    </message>
    <message>
      <source>Blocks run in clusters of {0} that need the same {1}. Each loads half, and TMA delivers it to both.</source>
      <translation>线程块以 {0} 个为一簇运行，它们需要相同的 {1}。各加载一半，由 TMA 同时送达两者。</translation>
    </message>
    <message>
      <source>Blocks stay resident and take one tile after another, so that the next tile's loads overlap this one's stores.</source>
      <translation>线程块保持驻留，逐个处理分块，使下一个分块的加载与当前分块的存储重叠。</translation>
    </message>
    <message>
      <source>Both are on one line. Let one thread update each byte, use an atomic, or put a barrier between the two.</source>
      <translation>二者在同一行。请让每个字节只由一个线程更新，使用原子操作，或在二者之间加一个屏障。</translation>
    </message>
    <message>
      <source>Both are one statement, so no barrier can come between them. Let one thread update each element, or use `T.reduce_sum` or an atomic.</source>
      <translation>两者是同一条语句，屏障无法插在它们之间。请让一个线程更新每个元素，或使用 `T.reduce_sum` 或原子操作。</translation>
    </message>
    <message>
      <source>Both operands take one scale for each 16 values along K (NVFP4), or for each 32 (MX formats).</source>
      <translation>两个操作数都须沿 K 每 16 个值（NVFP4）或每 32 个值（MX 格式）取一个缩放因子。</translation>
    </message>
    <message>
      <source>Budget and GPUs</source>
      <translation>预算与 GPU</translation>
    </message>
    <message>
      <source>Buffer</source>
      <translation>缓冲区</translation>
    </message>
    <message>
      <source>Buffers in shared memory</source>
      <translation>共享内存中的缓冲区</translation>
    </message>
    <message>
      <source>Busy: %1.</source>
      <translation>繁忙程度：%1。</translation>
    </message>
    <message>
      <source>By programmatic dependent launch, it may set itself up while the kernel before it ends. It waits for that one before it touches a tensor.</source>
      <translation>借助编程式依赖启动（PDL），它可以在前一个内核结束的同时完成准备。在访问任何张量之前，它会等待那个内核。</translation>
    </message>
    <message>
      <source>By what the compiler reports, no answer to this step is right.</source>
      <translation>按编译器的报告，这一步没有正确答案。</translation>
    </message>
    <message>
      <source>By what the compiler reports, no answer to this step is wrong.</source>
      <translation>按编译器的报告，这一步没有错误答案。</translation>
    </message>
    <message>
      <source>By what the compiler reports, {0} options of this step are right.</source>
      <translation>按编译器的报告，这一步有 {0} 个选项是正确的。</translation>
    </message>
    <message>
      <source>Bytes</source>
      <translation>字节</translation>
    </message>
    <message>
      <source>Bytes and text cannot be joined. Give both the same prefix.</source>
      <translation>bytes 和文本不能拼接。请给两者相同的前缀。</translation>
    </message>
    <message>
      <source>Bytes from one row to the next: a multiple of {0}.</source>
      <translation>相邻两行相隔的字节数：须为 {0} 的倍数。</translation>
    </message>
    <message>
      <source>Bytes with two writers: %1</source>
      <translation>有两个写入者的字节：%1</translation>
    </message>
    <message>
      <source>Bytes, complex numbers, `yield`, `await` and a lone `*` are not supported in code that a kernel needs. Use numbers, strings and lists.</source>
      <translation>内核所需的代码中不支持 bytes、复数、`yield`、`await` 和单独的 `*`。请使用数字、字符串和列表。</translation>
    </message>
    <message>
      <source>CUDA Outline</source>
      <translation>CUDA 大纲</translation>
    </message>
    <message>
      <source>Calls a C function that changes no memory.</source>
      <translation>调用不修改内存的 C 函数。</translation>
    </message>
    <message>
      <source>Calls a C function: its result's dtype (or `"handle"` for none), its name, then values and pointers.</source>
      <translation>调用 C 函数：依次给出结果的数据类型（无结果时为 `"handle"`）、函数名，然后是值和指针。</translation>
    </message>
    <message>
      <source>Calls and expressions are nested too deeply here. Use a loop.</source>
      <translation>这里的调用和表达式嵌套过深。请使用循环。</translation>
    </message>
    <message>
      <source>Calls are nested more than {0} deep. Look for a recursion that does not end.</source>
      <translation>调用嵌套超过 {0} 层。请检查是否有不会结束的递归。</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancel the replay</source>
      <translation>取消重放</translation>
    </message>
    <message>
      <source>Cancel the run</source>
      <translation>取消运行</translation>
    </message>
    <message>
      <source>Candidates</source>
      <translation>候选</translation>
    </message>
    <message>
      <source>Cannot read `{0}`: {1}.</source>
      <translation>无法读取 `{0}`：{1}。</translation>
    </message>
    <message>
      <source>Cannot write `{0}`: {1}.</source>
      <translation>无法写入 `{0}`：{1}。</translation>
    </message>
    <message>
      <source>Capture a Run</source>
      <translation>捕获一次运行</translation>
    </message>
    <message>
      <source>Capture a Run…</source>
      <translation>捕获一次运行…</translation>
    </message>
    <message>
      <source>Captured</source>
      <translation>捕获时间</translation>
    </message>
    <message>
      <source>Captured Kernels</source>
      <translation>已捕获的内核</translation>
    </message>
    <message>
      <source>Causal attention</source>
      <translation>因果注意力</translation>
    </message>
    <message>
      <source>Change `{0}` to `{1}` on line {2}</source>
      <translation>将第 {2} 行的 `{0}` 改为 `{1}`</translation>
    </message>
    <message>
      <source>Change to `{0}`</source>
      <translation>改为 `{0}`</translation>
    </message>
    <message>
      <source>Changes only</source>
      <translation>仅显示变化</translation>
    </message>
    <message>
      <source>Check</source>
      <translation>检查</translation>
    </message>
    <message>
      <source>Check with `%1` too?</source>
      <translation>也用 `%1` 检查吗？</translation>
    </message>
    <message>
      <source>Checking against the source</source>
      <translation>正在对照源代码检查</translation>
    </message>
    <message>
      <source>Checking block {0} against the source</source>
      <translation>正在对照源代码检查线程块 {0}</translation>
    </message>
    <message>
      <source>Choose</source>
      <translation>选择</translation>
    </message>
    <message>
      <source>Choose a Seed…</source>
      <translation>选择种子…</translation>
    </message>
    <message>
      <source>Choose one</source>
      <translation>请选择</translation>
    </message>
    <message>
      <source>Choose the Python…</source>
      <translation>选择 Python…</translation>
    </message>
    <message>
      <source>Chunked scales are 32-bit words in a multiple of 32 rows, but `{0}` is {1} of shape {2}.</source>
      <translation>分段存放的缩放因子是 32 位字，行数为 32 的倍数，但 `{0}` 是形状为 {2} 的 {1}。</translation>
    </message>
    <message>
      <source>Chunked scales are first put in rows, through shared memory. Row-major scales need no such pass.</source>
      <translation>分段存放的缩放因子要先经共享内存排成行。行主序的缩放因子不需要这一步。</translation>
    </message>
    <message>
      <source>Clear</source>
      <translation>清除</translation>
    </message>
    <message>
      <source>Clear All Breakpoints</source>
      <translation>清除所有断点</translation>
    </message>
    <message>
      <source>Clear the Filters</source>
      <translation>清除筛选条件</translation>
    </message>
    <message>
      <source>Clear the Selection</source>
      <translation>清除选择</translation>
    </message>
    <message>
      <source>Clear the box to keep its present value. Clear the values to get the proposed ones back.</source>
      <translation>取消勾选可保持其当前值。清空取值可恢复建议的取值。</translation>
    </message>
    <message>
      <source>Clear the selection</source>
      <translation>清除选择</translation>
    </message>
    <message>
      <source>Clears bits of an element or a tile atomically.</source>
      <translation>以原子方式清除元素或分块的位。</translation>
    </message>
    <message>
      <source>Click a colour to show it alone.</source>
      <translation>单击一种颜色可单独显示它。</translation>
    </message>
    <message>
      <source>Click beside a line to set a breakpoint, then press F6 to step through one block on the simulator, forwards and backwards.</source>
      <translation>在行旁单击以设置断点，然后按 F6，即可在模拟器上向前或向后单步调试一个线程块。</translation>
    </message>
    <message>
      <source>Click in the Layout panel</source>
      <translation>在“布局”面板中点击</translation>
    </message>
    <message>
      <source>Click in the picture</source>
      <translation>在图中点击</translation>
    </message>
    <message>
      <source>Click the value to change it; clear it to use the file's own.</source>
      <translation>单击值即可修改；清空则使用文件自己的值。</translation>
    </message>
    <message>
      <source>Click to choose where kernels run.</source>
      <translation>单击以选择内核的运行位置。</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Close Folder</source>
      <translation>关闭文件夹</translation>
    </message>
    <message>
      <source>Close the list of lessons</source>
      <translation>关闭课程列表</translation>
    </message>
    <message>
      <source>Close the panel</source>
      <translation>关闭面板</translation>
    </message>
    <message>
      <source>Closes a group of this thread's asynchronous copies.</source>
      <translation>提交本线程的一组异步复制。</translation>
    </message>
    <message>
      <source>Code</source>
      <translation>代码</translation>
    </message>
    <message>
      <source>Code for {0} has only been assembled and simulated, not run on hardware.</source>
      <translation>{0} 的代码只经过汇编和模拟，未在硬件上运行。</translation>
    </message>
    <message>
      <source>Code listing</source>
      <translation>代码清单</translation>
    </message>
    <message>
      <source>Colour by</source>
      <translation>着色依据</translation>
    </message>
    <message>
      <source>Columns {0} to {1} of tensor memory, from lane {2}, are used by {3}, and are not all allocated.</source>
      <translation>{3}使用了张量内存从通道 {2} 起的第 {0} 到 {1} 列，而它们并未全部分配。</translation>
    </message>
    <message>
      <source>Combines a value into one element of a reducer.</source>
      <translation>把一个值合并到归约器的一个元素中。</translation>
    </message>
    <message>
      <source>Combines a value over the threads along one axis, and gives each of them the result.</source>
      <translation>沿一个轴合并各线程的值，并把结果交给每个线程。</translation>
    </message>
    <message>
      <source>Combines integers along an axis by bitwise and.</source>
      <translation>沿一个轴对整数做按位与。</translation>
    </message>
    <message>
      <source>Combines integers along an axis by bitwise exclusive or.</source>
      <translation>沿一个轴对整数做按位异或。</translation>
    </message>
    <message>
      <source>Combines integers along an axis by bitwise or.</source>
      <translation>沿一个轴对整数做按位或。</translation>
    </message>
    <message>
      <source>Command palette</source>
      <translation>命令面板</translation>
    </message>
    <message>
      <source>Commands</source>
      <translation>命令</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Compare %1 with a File…</source>
      <translation>将 %1 与文件比较…</translation>
    </message>
    <message>
      <source>Compare with TileLang</source>
      <translation>与 TileLang 比较</translation>
    </message>
    <message>
      <source>Compare with TileLang…</source>
      <translation>与 TileLang 比较…</translation>
    </message>
    <message>
      <source>Compile While Typing</source>
      <translation>输入时编译</translation>
    </message>
    <message>
      <source>Compiled %1 for %2 in %3</source>
      <translation>已为 %2 编译 %1，用时 %3</translation>
    </message>
    <message>
      <source>Compiler</source>
      <translation>编译器</translation>
    </message>
    <message>
      <source>Compiler pass</source>
      <translation>编译遍</translation>
    </message>
    <message>
      <source>Compiles again with rows stored as they are written.</source>
      <translation>重新编译，各行按书写顺序存放。</translation>
    </message>
    <message>
      <source>Compiling both…</source>
      <translation>正在编译两者…</translation>
    </message>
    <message>
      <source>Compiling the first candidates</source>
      <translation>正在编译第一批候选</translation>
    </message>
    <message>
      <source>Compiling to %1…</source>
      <translation>正在编译为 %1…</translation>
    </message>
    <message>
      <source>Compiling with TileLang</source>
      <translation>正在用 TileLang 编译</translation>
    </message>
    <message>
      <source>Complete the Name</source>
      <translation>补全名称</translation>
    </message>
    <message>
      <source>Connecting…</source>
      <translation>正在连接…</translation>
    </message>
    <message>
      <source>Continue Backwards</source>
      <translation>反向继续</translation>
    </message>
    <message>
      <source>Continue to the next breakpoint or fault (F6)</source>
      <translation>继续到下一个断点或故障 (F6)</translation>
    </message>
    <message>
      <source>Converts and computes two narrow values in one instruction.</source>
      <translation>用一条指令转换和计算两个窄类型的值。</translation>
    </message>
    <message>
      <source>Converts by value: floats round to nearest even, 8-bit and narrower floats saturate, and integers truncate.</source>
      <translation>按数值转换：浮点数舍入到最近的偶数，8 位及更窄的浮点数饱和，整数截断。</translation>
    </message>
    <message>
      <source>Convolution</source>
      <translation>卷积</translation>
    </message>
    <message>
      <source>Copied `%1`</source>
      <translation>已复制 `%1`</translation>
    </message>
    <message>
      <source>Copies a few neighbouring elements in each thread, or zeros where the predicate fails.</source>
      <translation>在每个线程中复制几个相邻的元素；谓词不成立时写入零。</translation>
    </message>
    <message>
      <source>Copies a shared tile into the block of rank `dst_block`, and then arrives once at its `remote_barrier`.</source>
      <translation>把共享分块复制到序号为 `dst_block` 的线程块，然后在其 `remote_barrier` 上到达一次。</translation>
    </message>
    <message>
      <source>Copies a tile whose landing the barrier's current phase waits for.</source>
      <translation>复制一个分块，屏障的当前阶段会等待它完成。</translation>
    </message>
    <message>
      <source>Copies a tile with its last two axes swapped.</source>
      <translation>复制一个分块，并交换其最后两个轴。</translation>
    </message>
    <message>
      <source>Copies a tile, converting its values; an element stands for the tile that starts there, and reads outside a buffer give zero.</source>
      <translation>复制一个分块并转换其值；单个元素代表从它开始的分块，越界读取得到零。</translation>
    </message>
    <message>
      <source>Copy As</source>
      <translation>复制为</translation>
    </message>
    <message>
      <source>Copy the Opcode</source>
      <translation>复制操作码</translation>
    </message>
    <message>
      <source>Copy the Step</source>
      <translation>复制此步骤</translation>
    </message>
    <message>
      <source>Copy the Worker</source>
      <translation>复制工作进程</translation>
    </message>
    <message>
      <source>Copy the Worker There</source>
      <translation>把工作进程复制过去</translation>
    </message>
    <message>
      <source>Copy the operand into a K-major shared buffer, or store it K-major to begin with</source>
      <translation>把操作数复制到 K 主序的共享缓冲区，或一开始就按 K 主序存放</translation>
    </message>
    <message>
      <source>Copy {0} into a K-major shared buffer first</source>
      <translation>先把 {0} 复制到 K 主序的共享缓冲区</translation>
    </message>
    <message>
      <source>Copying the worker through `{0}`</source>
      <translation>正在通过 `{0}` 复制工作进程</translation>
    </message>
    <message>
      <source>Copying the worker…</source>
      <translation>正在复制工作进程…</translation>
    </message>
    <message>
      <source>Could not write %1: %2</source>
      <translation>无法写入 %1：%2</translation>
    </message>
    <message>
      <source>Ctrl+click shows `%1` in the atlas.</source>
      <translation>Ctrl+单击可在图鉴中显示 `%1`。</translation>
    </message>
    <message>
      <source>Cu&amp;t</source>
      <translation>剪切(&amp;T)</translation>
    </message>
    <message>
      <source>CuTe Layout</source>
      <translation>CuTe 布局</translation>
    </message>
    <message>
      <source>Current</source>
      <translation>当前</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Deadlock</source>
      <translation>死锁</translation>
    </message>
    <message>
      <source>Deals out tiles whose number comes from data to all multiprocessors.</source>
      <translation>把数量取决于数据的分块均匀分给所有多处理器。</translation>
    </message>
    <message>
      <source>Debug</source>
      <translation>调试</translation>
    </message>
    <message>
      <source>Debug Again</source>
      <translation>重新调试</translation>
    </message>
    <message>
      <source>Debugger</source>
      <translation>调试器</translation>
    </message>
    <message>
      <source>Debugging</source>
      <translation>调试</translation>
    </message>
    <message>
      <source>Defaults</source>
      <translation>默认值</translation>
    </message>
    <message>
      <source>Describes a layout by a function from logical indices to stored ones.</source>
      <translation>用从逻辑索引到存储索引的函数描述布局。</translation>
    </message>
    <message>
      <source>Describes how `tvm_thread_allreduce` combines two values.</source>
      <translation>描述 `tvm_thread_allreduce` 如何合并两个值。</translation>
    </message>
    <message>
      <source>Describes which thread holds each element of a fragment, and where among its own.</source>
      <translation>描述片段的每个元素由哪个线程持有，以及它在该线程各元素中的位置。</translation>
    </message>
    <message>
      <source>Descriptor `0x%1`</source>
      <translation>描述符 `0x%1`</translation>
    </message>
    <message>
      <source>Details of the selection</source>
      <translation>所选内容的详情</translation>
    </message>
    <message>
      <source>Disconnect Until the Next Run</source>
      <translation>断开连接，直到下次运行</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>知道了</translation>
    </message>
    <message>
      <source>Divides integers, rounding up.</source>
      <translation>整数除法，向上取整。</translation>
    </message>
    <message>
      <source>Divides, rounding down, as `//` does.</source>
      <translation>除法，向下取整，与 `//` 相同。</translation>
    </message>
    <message>
      <source>Divides, rounding towards zero, as C does.</source>
      <translation>除法，向零取整，与 C 相同。</translation>
    </message>
    <message>
      <source>Does not match the source</source>
      <translation>与源代码不一致</translation>
    </message>
    <message>
      <source>Does not match your formula</source>
      <translation>与你的公式不一致</translation>
    </message>
    <message>
      <source>Double-click a row to compile with its values.</source>
      <translation>双击一行，以它的值编译。</translation>
    </message>
    <message>
      <source>Double-click to use these values.</source>
      <translation>双击以使用这些取值。</translation>
    </message>
    <message>
      <source>Drawing `{0}`</source>
      <translation>正在绘制 `{0}`</translation>
    </message>
    <message>
      <source>Dtype</source>
      <translation>数据类型</translation>
    </message>
    <message>
      <source>Dtype of an operand</source>
      <translation>一个操作数的数据类型</translation>
    </message>
    <message>
      <source>Dtype of another operand</source>
      <translation>另一个操作数的数据类型</translation>
    </message>
    <message>
      <source>E&amp;xamples</source>
      <translation>示例(&amp;X)</translation>
    </message>
    <message>
      <source>Each access picks its pointer from `{0}` again, and TMA is not used. A run takes and gives the targets as one tensor of shape {1}.</source>
      <translation>每次访问都会重新从 `{0}` 中取出指针，且不使用 TMA。运行时以一个形状为 {1} 的张量传入和给出所指的内容。</translation>
    </message>
    <message>
      <source>Each arrival at the cluster's barrier needs one wait after it, but {0} do not take turns at the two.</source>
      <translation>每次到达簇屏障之后都需要一次等待，而{0}没有交替执行二者。</translation>
    </message>
    <message>
      <source>Each block of the cluster loads half of it, for both.</source>
      <translation>簇中每个线程块各加载一半，供双方使用。</translation>
    </message>
    <message>
      <source>Each candidate is compiled, checked against the source and timed on the GPU. The fastest goes to the parameters.</source>
      <translation>每个候选都会被编译、对照源代码检查，并在 GPU 上计时。最快的一组会填入参数。</translation>
    </message>
    <message>
      <source>Each element's {0} ({1}).</source>
      <translation>每个元素的{0}（{1}）。</translation>
    </message>
    <message>
      <source>Each element's {0}.</source>
      <translation>每个元素的{0}。</translation>
    </message>
    <message>
      <source>Each group of rows has its own weights, as the experts of a mixture do. `Offsets` says where the groups start, so their sizes are data.</source>
      <translation>每组行有自己的权重，就像混合专家模型中的各个专家。`Offsets` 给出各组的起点，因此组的大小是数据。</translation>
    </message>
    <message>
      <source>Each has the value that belongs {0} places along its row.</source>
      <translation>每个元素的值本应位于同一行中相隔 {0} 个位置处。</translation>
    </message>
    <message>
      <source>Each has the value that belongs {0} rows further on.</source>
      <translation>每个元素的值本应位于相隔 {0} 行处。</translation>
    </message>
    <message>
      <source>Each is off by {0}.</source>
      <translation>每个元素都偏差 {0}。</translation>
    </message>
    <message>
      <source>Each is {0} times what it should be.</source>
      <translation>每个元素都是应有值的 {0} 倍。</translation>
    </message>
    <message>
      <source>Each matrix is transposed on the way.</source>
      <translation>每个矩阵在途中都会被转置。</translation>
    </message>
    <message>
      <source>Each of these atomics happens once here, but TileLang repeats it for every y and z of the block's threads. Launch threads along x alone.</source>
      <translation>这些原子操作在这里各执行一次，而 TileLang 会对线程块中线程的每个 y 和 z 重复执行。请只沿 x 启动线程。</translation>
    </message>
    <message>
      <source>Each query attends to the keys up to its own. The scores stay in registers from the first multiply, through the softmax, to the second.</source>
      <translation>每个查询只关注不晚于它自己的键。从第一次乘法经过 softmax 到第二次乘法，分数一直留在寄存器中。</translation>
    </message>
    <message>
      <source>Each rewrites the whole byte, so one can undo the other. Let one thread store all the elements of a byte.</source>
      <translation>双方都会重写整个字节，因此可能抹掉对方的结果。请让一个线程存储一个字节中的所有元素。</translation>
    </message>
    <message>
      <source>Each row is divided by its root mean square and scaled by a weight. It is read once, and waits in registers while its squares are summed.</source>
      <translation>每行除以其均方根，再乘以权重。每行只读一次，在求平方和期间留在寄存器中。</translation>
    </message>
    <message>
      <source>Each run on a GPU adds its time here, beside the library's.</source>
      <translation>每次在 GPU 上运行，耗时都会记在这里，并与库的耗时并列。</translation>
    </message>
    <message>
      <source>Each thread adds all of its own array here, but in TileLang each element comes from one thread alone. Loop over the elements.</source>
      <translation>在这里每个线程都加上自己的整个数组，而在 TileLang 中每个元素只来自一个线程。请对元素写循环。</translation>
    </message>
    <message>
      <source>Each thread copies {0} bytes at a time, without passing through registers.</source>
      <translation>每个线程一次复制 {0} 字节，不经过寄存器。</translation>
    </message>
    <message>
      <source>Each thread gets a sequence of its own here, but TileLang gives the same numbers to threads and blocks that differ only in y or z. Pass `seq`.</source>
      <translation>在这里每个线程都有自己的序列，而 TileLang 会给只有 y 或 z 不同的线程和线程块相同的随机数。请传入 `seq`。</translation>
    </message>
    <message>
      <source>Each thread has its own generator, and the threads take this loop's iterations in turn. Another compiler may distribute them otherwise, and give other numbers.</source>
      <translation>每个线程有自己的生成器，各线程轮流执行此循环的迭代。其他编译器的分配方式可能不同，得到的数也会不同。</translation>
    </message>
    <message>
      <source>Each thread moves `{1}` in {0}-bit pieces.</source>
      <translation>每个线程以 {0} 位为单位搬运 `{1}`。</translation>
    </message>
    <message>
      <source>Each thread moves `{1}` in {0}-byte pieces.</source>
      <translation>每个线程以 {0} 字节为单位搬运 `{1}`。</translation>
    </message>
    <message>
      <source>Each tile of {0} by {0} is transposed.</source>
      <translation>每个 {0} × {0} 的分块被转置了。</translation>
    </message>
    <message>
      <source>Each {0} values along K share one {1} scale.</source>
      <translation>沿 K 每 {0} 个值共用一个 {1} 缩放因子。</translation>
    </message>
    <message>
      <source>Edit the Launch…</source>
      <translation>编辑启动配置…</translation>
    </message>
    <message>
      <source>Edit the kernel</source>
      <translation>编辑内核</translation>
    </message>
    <message>
      <source>Edited since: Ctrl+S or Ctrl+B compiles</source>
      <translation>此后有修改：按 Ctrl+S 或 Ctrl+B 编译</translation>
    </message>
    <message>
      <source>Edits since the compile</source>
      <translation>编译之后的修改</translation>
    </message>
    <message>
      <source>Either value may remain. Let one thread write each element, or use an atomic.</source>
      <translation>任何一方的值都可能留下。请让每个元素只由一个线程写入，或使用原子操作。</translation>
    </message>
    <message>
      <source>Element {0} of `{1}` is {2}, and the first right candidate made it {3}. These values change the result.</source>
      <translation>`{1}` 的元素 {0} 是 {2}，而第一个正确的候选得到的是 {3}。这些取值会改变结果。</translation>
    </message>
    <message>
      <source>End the file's name in .svg, .png or .csv.</source>
      <translation>文件名须以 .svg、.png 或 .csv 结尾。</translation>
    </message>
    <message>
      <source>End the picture's name in .svg or .png.</source>
      <translation>图片的文件名请以 .svg 或 .png 结尾。</translation>
    </message>
    <message>
      <source>Ends a reducer's updates, and copies its result to `dst`.</source>
      <translation>结束归约器的更新，并把结果复制到 `dst`。</translation>
    </message>
    <message>
      <source>Environment variables are not read: each one counts as unset.</source>
      <translation>不读取环境变量：每个变量都视为未设置。</translation>
    </message>
    <message>
      <source>Error</source>
      <translation>误差</translation>
    </message>
    <message>
      <source>Errors and warnings are listed here once a kernel is compiled.</source>
      <translation>编译内核后，错误和警告会列在这里。</translation>
    </message>
    <message>
      <source>Estimate the Time</source>
      <translation>估计耗时</translation>
    </message>
    <message>
      <source>Estimated for the %1, and not timed.</source>
      <translation>为 %1 估计，未经计时。</translation>
    </message>
    <message>
      <source>Estimating the candidates</source>
      <translation>正在估计各候选项</translation>
    </message>
    <message>
      <source>Evaluates a call for its effect.</source>
      <translation>为其副作用而执行一次调用。</translation>
    </message>
    <message>
      <source>Evaluation needs more than {0} MiB of memory. Make this value smaller.</source>
      <translation>求值需要的内存超过 {0} MiB。请减小这个值。</translation>
    </message>
    <message>
      <source>Evaluation takes more than {0} steps. Look for a loop that does not end.</source>
      <translation>求值超过了 {0} 步。请检查是否有不会结束的循环。</translation>
    </message>
    <message>
      <source>Every bit flipped.</source>
      <translation>按位取反。</translation>
    </message>
    <message>
      <source>Every parameter of `{0}` that could be tuned is fixed. Free one, or give it several values.</source>
      <translation>`{0}` 所有可调优的参数都已固定。请放开一个，或给它多个值。</translation>
    </message>
    <message>
      <source>Every tensor-core instruction, down to the bits of a register.</source>
      <translation>每一条张量核心指令，细到寄存器的每一位。</translation>
    </message>
    <message>
      <source>Examples</source>
      <translation>示例</translation>
    </message>
    <message>
      <source>Expected `key: value` or `[step]`. Indent a line that continues the one above.</source>
      <translation>这里应为 `key: value` 或 `[step]`。续行请缩进。</translation>
    </message>
    <message>
      <source>Expected {0} here, not `{1}`.</source>
      <translation>这里应为{0}，而不是 `{1}`。</translation>
    </message>
    <message>
      <source>Expected {0} here.</source>
      <translation>这里应为{0}。</translation>
    </message>
    <message>
      <source>Export the Kernel</source>
      <translation>导出内核</translation>
    </message>
    <message>
      <source>Export the Layout</source>
      <translation>导出布局</translation>
    </message>
    <message>
      <source>Export the Layout as %1…</source>
      <translation>将布局导出为 %1…</translation>
    </message>
    <message>
      <source>Export the Lesson</source>
      <translation>导出课程</translation>
    </message>
    <message>
      <source>Export the Lesson as a Web Page…</source>
      <translation>将课程导出为网页…</translation>
    </message>
    <message>
      <source>FLOP per byte</source>
      <translation>FLOP/字节</translation>
    </message>
    <message>
      <source>Family</source>
      <translation>指令族</translation>
    </message>
    <message>
      <source>Faults of the block</source>
      <translation>线程块的故障</translation>
    </message>
    <message>
      <source>Figures</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>File</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Files and kernels</source>
      <translation>文件和内核</translation>
    </message>
    <message>
      <source>Filter by name</source>
      <translation>按名称筛选</translation>
    </message>
    <message>
      <source>Final timing of the fastest candidates</source>
      <translation>正在对最快的候选做最终计时</translation>
    </message>
    <message>
      <source>Find</source>
      <translation>查找</translation>
    </message>
    <message>
      <source>Find (Ctrl+F)</source>
      <translation>查找 (Ctrl+F)</translation>
    </message>
    <message>
      <source>Find Next</source>
      <translation>查找下一个</translation>
    </message>
    <message>
      <source>Find Previous</source>
      <translation>查找上一个</translation>
    </message>
    <message>
      <source>Find and Replace</source>
      <translation>查找和替换</translation>
    </message>
    <message>
      <source>Find in Generated Code</source>
      <translation>在生成的代码中查找</translation>
    </message>
    <message>
      <source>Find in the listing</source>
      <translation>在清单中查找</translation>
    </message>
    <message>
      <source>Find the first difference</source>
      <translation>查找第一处差异</translation>
    </message>
    <message>
      <source>Find the smallest sizes that fail as the last run did</source>
      <translation>找出与上次运行同样失败的最小尺寸</translation>
    </message>
    <message>
      <source>Finding what can be tuned</source>
      <translation>正在查找可调优的参数</translation>
    </message>
    <message>
      <source>Finish</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>First Differ&amp;ence</source>
      <translation>第一处差异(&amp;E)</translation>
    </message>
    <message>
      <source>First difference</source>
      <translation>第一处差异</translation>
    </message>
    <message>
      <source>Fit the Layout</source>
      <translation>使布局适合窗口</translation>
    </message>
    <message>
      <source>Fit the timeline</source>
      <translation>使时间线适合窗口</translation>
    </message>
    <message>
      <source>Fix: %1</source>
      <translation>修复：%1</translation>
    </message>
    <message>
      <source>Fix: {0}</source>
      <translation>修复：{0}</translation>
    </message>
    <message>
      <source>Fold or Unfold</source>
      <translation>折叠或展开</translation>
    </message>
    <message>
      <source>Fold or Unfold All</source>
      <translation>全部折叠或展开</translation>
    </message>
    <message>
      <source>Fold or unfold the details</source>
      <translation>折叠或展开详情</translation>
    </message>
    <message>
      <source>Folder for the Results</source>
      <translation>存放结果的文件夹</translation>
    </message>
    <message>
      <source>Follow</source>
      <translation>跟随</translation>
    </message>
    <message>
      <source>Follow the System</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Following the addresses of every block</source>
      <translation>正在跟踪每个线程块的地址</translation>
    </message>
    <message>
      <source>For CuTe's (thread, value) layouts, the tile: 16 x 8</source>
      <translation>CuTe 的 (thread, value) 布局所在的分块：16 x 8</translation>
    </message>
    <message>
      <source>For {0} of the values no bound can be derived, so one is estimated from trials with other roundings.</source>
      <translation>有 {0} 个值无法推导出上界，因此用其他舍入方式试算来估计。</translation>
    </message>
    <message>
      <source>Forget</source>
      <translation>忘记</translation>
    </message>
    <message>
      <source>Forget My Progress</source>
      <translation>清除我的进度</translation>
    </message>
    <message>
      <source>Forget the Loaded Files</source>
      <translation>清除已载入的文件</translation>
    </message>
    <message>
      <source>Found by their spelling, in code that clang could not check: %1.</source>
      <translation>在 clang 无法检查的代码中按拼写找到：%1。</translation>
    </message>
    <message>
      <source>Fragments</source>
      <translation>片段</translation>
    </message>
    <message>
      <source>From</source>
      <translation>来源</translation>
    </message>
    <message>
      <source>From 0 to %1</source>
      <translation>0 到 %1</translation>
    </message>
    <message>
      <source>From 1 to {0} axes.</source>
      <translation>1 到 {0} 个轴。</translation>
    </message>
    <message>
      <source>From your formula</source>
      <translation>与你的公式相差</translation>
    </message>
    <message>
      <source>Function</source>
      <translation>函数</translation>
    </message>
    <message>
      <source>Fuses multiplies into sums, and computes exp2 in one instruction.</source>
      <translation>把乘法融合进加法，并用一条指令计算 exp2。</translation>
    </message>
    <message>
      <source>GEMV, a warp to a row</source>
      <translation>GEMV：每行一个 warp</translation>
    </message>
    <message>
      <source>GPU</source>
      <translation>GPU</translation>
    </message>
    <message>
      <source>Gathers one tile of a convolution's patch matrix from an (N, H, W, C) image.</source>
      <translation>从 (N, H, W, C) 图像中收集卷积展开矩阵的一个分块。</translation>
    </message>
    <message>
      <source>Gets a note: `T.Pipelined` is what loads ahead.</source>
      <translation>给出一条提示：提前加载由 `T.Pipelined` 完成。</translation>
    </message>
    <message>
      <source>Gets a note: a launch starts when the one before it has ended.</source>
      <translation>会得到一条说明：一次启动在前一次结束之后才开始。</translation>
    </message>
    <message>
      <source>Gets a note: no share of the L2 cache is set aside.</source>
      <translation>会得到一条说明：不会预留 L2 缓存。</translation>
    </message>
    <message>
      <source>Gets a note: tensor memory is freed when the kernel ends.</source>
      <translation>给出一条说明：张量内存在内核结束时释放。</translation>
    </message>
    <message>
      <source>Gets a note: the compiler derives its own fences and waits.</source>
      <translation>会得到一条说明：编译器自行推导栅栏和等待。</translation>
    </message>
    <message>
      <source>Gets a note: the compiler relies only on what it proves.</source>
      <translation>会得到一条说明：编译器只依赖它能证明的事实。</translation>
    </message>
    <message>
      <source>Gets a note: the compiler sets the register budgets.</source>
      <translation>会得到一条说明：寄存器预算由编译器设定。</translation>
    </message>
    <message>
      <source>Gets a note: the threads arrive at `cluster_wait`.</source>
      <translation>给出一条说明：线程在 `cluster_wait` 处到达。</translation>
    </message>
    <message>
      <source>Gets a note: these are flags of TileLang's own compiler.</source>
      <translation>会得到一条说明：这些是 TileLang 自带编译器的标志。</translation>
    </message>
    <message>
      <source>Give each name its values, as in `N=100,129`.</source>
      <translation>请为每个名字给出取值，如 `N=100,129`。</translation>
    </message>
    <message>
      <source>Give the grid, the block, each tensor's dtype and shape, and the arguments in the kernel's order.</source>
      <translation>请给出网格、线程块、每个张量的数据类型和形状，以及按内核顺序排列的参数。</translation>
    </message>
    <message>
      <source>Gives `t` where the condition holds and `f` elsewhere, evaluating only that one.</source>
      <translation>条件成立时给出 `t`，否则给出 `f`，且只对被选中的一方求值。</translation>
    </message>
    <message>
      <source>Gives `t` where the condition holds and `f` elsewhere.</source>
      <translation>条件成立时给出 `t`，否则给出 `f`。</translation>
    </message>
    <message>
      <source>Gives block `index` of `wave_size` blocks its share of the tiles of `domain`.</source>
      <translation>把 `domain` 中的分块分给 `wave_size` 个线程块中的第 `index` 个。</translation>
    </message>
    <message>
      <source>Gives each byte of narrow values one writer.</source>
      <translation>让窄类型值的每个字节只有一个写入者。</translation>
    </message>
    <message>
      <source>Gives its value.</source>
      <translation>原样给出它的值。</translation>
    </message>
    <message>
      <source>Gives sizes that are bound at launch, one for each name in the string.</source>
      <translation>给出在启动时绑定的尺寸，字符串中每个名称对应一个。</translation>
    </message>
    <message>
      <source>Gives sizes that are fixed at compile time, one for each name in the string.</source>
      <translation>给出在编译期固定的尺寸，字符串中每个名称对应一个。</translation>
    </message>
    <message>
      <source>Gives tensors, shared buffers and fragments these layouts.</source>
      <translation>为张量、共享缓冲区和片段指定这些布局。</translation>
    </message>
    <message>
      <source>Gives the `comm_reducer` for the statements within it. `async_scope` gets a note.</source>
      <translation>为其中的语句提供 `comm_reducer`。`async_scope` 只会得到一条提示。</translation>
    </message>
    <message>
      <source>Gives the answer, and explains it</source>
      <translation>给出答案并加以解释</translation>
    </message>
    <message>
      <source>Gives the dtype of this name.</source>
      <translation>给出此名称对应的数据类型。</translation>
    </message>
    <message>
      <source>Gives the same bits under another shape and, for a shared tile or a fragment, another dtype.</source>
      <translation>以另一种形状给出相同的位；对共享分块或片段还可以换一种 dtype。</translation>
    </message>
    <message>
      <source>Gives the same elements under another shape.</source>
      <translation>以另一种形状给出相同的元素。</translation>
    </message>
    <message>
      <source>Gives the tensor that a `ptr` argument, or an element of a tensor of them, points to.</source>
      <translation>给出 `ptr` 参数或指针张量的某个元素所指向的张量。</translation>
    </message>
    <message>
      <source>Go &amp;Back</source>
      <translation>返回(&amp;B)</translation>
    </message>
    <message>
      <source>Go Back</source>
      <translation>返回</translation>
    </message>
    <message>
      <source>Go to &amp;Definition</source>
      <translation>转到定义(&amp;D)</translation>
    </message>
    <message>
      <source>Go to Definition</source>
      <translation>转到定义</translation>
    </message>
    <message>
      <source>Go to Definition in CUDA</source>
      <translation>在 CUDA 中转到定义</translation>
    </message>
    <message>
      <source>Go to the Editor</source>
      <translation>转到编辑器</translation>
    </message>
    <message>
      <source>Go to the Next &amp;Fault</source>
      <translation>转到下一个故障(&amp;F)</translation>
    </message>
    <message>
      <source>Go to the Next Wrong Value</source>
      <translation>转到下一个错误值</translation>
    </message>
    <message>
      <source>Go to the Panel</source>
      <translation>转到此面板</translation>
    </message>
    <message>
      <source>Go to the moment</source>
      <translation>转到那一刻</translation>
    </message>
    <message>
      <source>Go to where %1 was last written, and through the values that made it</source>
      <translation>转到 %1 最后被写入之处，并回溯得到它的各个值</translation>
    </message>
    <message>
      <source>Goes on with the next iteration, as `continue` does.</source>
      <translation>继续下一次迭代，与 `continue` 相同。</translation>
    </message>
    <message>
      <source>Half are off by over {0}%.</source>
      <translation>一半元素的偏差超过 {0}%。</translation>
    </message>
    <message>
      <source>Heat map of the tensor</source>
      <translation>张量的热图</translation>
    </message>
    <message>
      <source>History</source>
      <translation>历史</translation>
    </message>
    <message>
      <source>Holds</source>
      <translation>内容</translation>
    </message>
    <message>
      <source>Host</source>
      <translation>主机</translation>
    </message>
    <message>
      <source>Hosts</source>
      <translation>主机</translation>
    </message>
    <message>
      <source>How `{0}` was made</source>
      <translation>`{0}` 是如何得到的</translation>
    </message>
    <message>
      <source>How a multiply is divided among warps: `Square`, `FullRow` or `FullCol`.</source>
      <translation>乘法在各 warp 之间的划分方式：`Square`、`FullRow` 或 `FullCol`。</translation>
    </message>
    <message>
      <source>How far above them the other bits lie</source>
      <translation>另一组位比它们高出多少位</translation>
    </message>
    <message>
      <source>How many candidates are timed, and on which GPUs</source>
      <translation>为多少个候选计时，以及使用哪些 GPU</translation>
    </message>
    <message>
      <source>How this value was made</source>
      <translation>这个值是如何得到的</translation>
    </message>
    <message>
      <source>Hunt a Race</source>
      <translation>追查竞争</translation>
    </message>
    <message>
      <source>Hunt a race</source>
      <translation>追查竞争</translation>
    </message>
    <message>
      <source>In a `T.Fragment`, a thread cannot hold one element twice.</source>
      <translation>在 `T.Fragment` 中，一个线程不能两次持有同一个元素。</translation>
    </message>
    <message>
      <source>In flight: %1</source>
      <translation>传输中：%1</translation>
    </message>
    <message>
      <source>In registers, replicated: %1 threads hold %2 values each.</source>
      <translation>位于寄存器中，有副本：%1 个线程各持有 %2 个值。</translation>
    </message>
    <message>
      <source>In registers: %1 threads hold %2 values each.</source>
      <translation>位于寄存器中：%1 个线程各持有 %2 个值。</translation>
    </message>
    <message>
      <source>In shared memory, not swizzled.</source>
      <translation>位于共享内存中，未使用 swizzle。</translation>
    </message>
    <message>
      <source>In shared memory, with a %1-byte swizzle.</source>
      <translation>位于共享内存中，使用 %1 字节 swizzle。</translation>
    </message>
    <message>
      <source>In shared memory.
No thread holds it.</source>
      <translation>位于共享内存中。
没有线程持有它。</translation>
    </message>
    <message>
      <source>In the embedded C: {0}.</source>
      <translation>在内嵌的 C 代码中：{0}。</translation>
    </message>
    <message>
      <source>In the final timing, interleaved with the other fastest candidates.</source>
      <translation>已在最终计时中与其他最快的候选交替计时。</translation>
    </message>
    <message>
      <source>Inputs</source>
      <translation>输入</translation>
    </message>
    <message>
      <source>Instruction</source>
      <translation>指令</translation>
    </message>
    <message>
      <source>Instruction &amp;Atlas</source>
      <translation>指令图鉴(&amp;A)</translation>
    </message>
    <message>
      <source>Instruction Path</source>
      <translation>指令路径</translation>
    </message>
    <message>
      <source>Instruction descriptor `0x%1`</source>
      <translation>指令描述符 `0x%1`</translation>
    </message>
    <message>
      <source>Instruction path</source>
      <translation>指令路径</translation>
    </message>
    <message>
      <source>Instructions</source>
      <translation>指令</translation>
    </message>
    <message>
      <source>Invalid expression</source>
      <translation>表达式无效</translation>
    </message>
    <message>
      <source>Isolate the Thread</source>
      <translation>仅显示该线程</translation>
    </message>
    <message>
      <source>Isolate the Warp</source>
      <translation>仅显示该 warp</translation>
    </message>
    <message>
      <source>It binds at launch, so the code does not depend on it.</source>
      <translation>它在启动时绑定，因此代码不依赖于它。</translation>
    </message>
    <message>
      <source>It cannot be deferred to the next iteration: {0}.</source>
      <translation>它不能推迟到下一次迭代：{0}。</translation>
    </message>
    <message>
      <source>It comes from a traced block of the PTX, on the launch's values. The registers that ptxas will use are only estimated, and its spills are not seen.</source>
      <translation>它来自按启动配置的值跟踪的一个 PTX 线程块。ptxas 将使用的寄存器数只是估计，它的溢出看不到。</translation>
    </message>
    <message>
      <source>It commits to an mbarrier of its own, and all the threads wait for that: only wgmma is overlapped with other work.</source>
      <translation>它提交到自己的 mbarrier，所有线程都等待该屏障：只有 wgmma 才会与其他工作重叠。</translation>
    </message>
    <message>
      <source>It compiles.</source>
      <translation>可以编译。</translation>
    </message>
    <message>
      <source>It counts the bits of a ^ b, not of a &amp; b.</source>
      <translation>它统计的是 a ^ b 而非 a &amp; b 中为 1 的位数。</translation>
    </message>
    <message>
      <source>It expects {0} more bytes than its copies bring.</source>
      <translation>它期待的字节比复制带来的多 {0} 个。</translation>
    </message>
    <message>
      <source>It has little work of its own. The warps wait here for their turn, or for one another.</source>
      <translation>它自身的工作很少。各 warp 在此等待轮到自己，或相互等待。</translation>
    </message>
    <message>
      <source>It has {0} tensors there, and {1} here.</source>
      <translation>它在那边有 {0} 个张量，在这里有 {1} 个。</translation>
    </message>
    <message>
      <source>It includes your unsaved changes.</source>
      <translation>其中包含你未保存的更改。</translation>
    </message>
    <message>
      <source>It is deferred to the next iteration.</source>
      <translation>它被推迟到下一次迭代。</translation>
    </message>
    <message>
      <source>It is issued ahead, into one of {0} stages.</source>
      <translation>它提前发出，写入 {0} 级缓冲之一。</translation>
    </message>
    <message>
      <source>It is larger than %1.</source>
      <translation>它大于 %1。</translation>
    </message>
    <message>
      <source>It is left alone. Type values to search them.</source>
      <translation>它保持不变。输入取值即可在其中搜索。</translation>
    </message>
    <message>
      <source>It is not a regular file.</source>
      <translation>它不是普通文件。</translation>
    </message>
    <message>
      <source>It is not compiled for an NVIDIA GPU.</source>
      <translation>它不是为 NVIDIA GPU 编译的。</translation>
    </message>
    <message>
      <source>It is not issued ahead: its stages might not fit in shared memory.</source>
      <translation>它不会提前发出：它的各级可能放不进共享内存。</translation>
    </message>
    <message>
      <source>It is reached from here.</source>
      <translation>由这里到达。</translation>
    </message>
    <message>
      <source>It keeps shared memory and L1 busy for {0} cycles in each block. Larger tiles and wider accesses need fewer.</source>
      <translation>它在每个线程块中占用共享内存和 L1 {0} 个周期。更大的分块和更宽的访问所需周期更少。</translation>
    </message>
    <message>
      <source>It keeps {2} busy for {0}% of the time. {1}</source>
      <translation>它使{2}在 {0}% 的时间里处于忙碌状态。{1}</translation>
    </message>
    <message>
      <source>It lands swizzled in rows of {0} bytes, so that a column lies in different banks.</source>
      <translation>它以 {0} 字节的行经 swizzle 后写入，使同一列落在不同的 bank 中。</translation>
    </message>
    <message>
      <source>It launches no block or writes no tensor, so there is nothing to time.</source>
      <translation>它没有启动线程块或没有写入张量，因此没有可计时的内容。</translation>
    </message>
    <message>
      <source>It launches no block, so there is nothing to time.</source>
      <translation>它不启动任何线程块，因此没有可计时的内容。</translation>
    </message>
    <message>
      <source>It moves `{0}` {1} bits at a time, where one instruction can move 128. Give each thread a run of neighbouring elements.</source>
      <translation>它每次只搬运 `{0}` 的 {1} 位，而一条指令可以搬运 128 位。请让每个线程负责一段相邻的元素。</translation>
    </message>
    <message>
      <source>It moves {0} of `{1}`.</source>
      <translation>它搬运 `{1}` 共 {0}。</translation>
    </message>
    <message>
      <source>It only loads a box of `{0}`, so it is treated as a copy.</source>
      <translation>它只是加载 `{0}` 的一个 box，因此按复制处理。</translation>
    </message>
    <message>
      <source>It passes through shared memory in {0} slices of {1} columns, which TMA stores while the threads go on.</source>
      <translation>它按 {0} 个列切片（每片 {1} 列）经过共享内存，由 TMA 存储，线程则继续执行。</translation>
    </message>
    <message>
      <source>It passes through shared memory that the pipeline has left free, so that warps store whole rows.</source>
      <translation>它经过流水线空出的共享内存，使各 warp 能整行存储。</translation>
    </message>
    <message>
      <source>It passes through shared memory, from which TMA stores it.</source>
      <translation>它经过共享内存，再由 TMA 从那里存储。</translation>
    </message>
    <message>
      <source>It printed no reason.</source>
      <translation>它没有给出原因。</translation>
    </message>
    <message>
      <source>It printed this in place of a greeting: {0}</source>
      <translation>它没有发出握手消息，而是输出了：{0}</translation>
    </message>
    <message>
      <source>It said: {0}</source>
      <translation>它的输出：{0}</translation>
    </message>
    <message>
      <source>It stays in flight during line {0}.</source>
      <translation>执行第 {0} 行期间，它仍在执行。</translation>
    </message>
    <message>
      <source>It stays in flight during lines {0}.</source>
      <translation>执行第 {0} 行期间，它仍在执行。</translation>
    </message>
    <message>
      <source>It stays in flight until your wait for the barrier that it commits to.</source>
      <translation>它会一直异步执行，直到你等待它所提交到的屏障。</translation>
    </message>
    <message>
      <source>It stays in flight while the next iteration starts.</source>
      <translation>下一次迭代开始时，它仍在执行。</translation>
    </message>
    <message>
      <source>It takes `{0}` and `{1}` for one tensor, since one `T.Tensor(...)` declares both. Give each its own.</source>
      <translation>它把 `{0}` 和 `{1}` 当作同一个张量，因为二者由同一个 `T.Tensor(...)` 声明。请分别声明。</translation>
    </message>
    <message>
      <source>It takes about {0} instructions in each thread. Move what does not change out of its loops, or use cheaper functions.</source>
      <translation>它在每个线程中约需 {0} 条指令。请把不变的部分移出循环，或改用更便宜的函数。</translation>
    </message>
    <message>
      <source>It took %1 on %2, and %3 with the clock reads.</source>
      <translation>在 %2 上耗时 %1，加上时钟读取后为 %3。</translation>
    </message>
    <message>
      <source>It transposes, so a warp takes {0} bytes from each of several rows of `{1}`, which spreads its lanes over the banks.</source>
      <translation>这是一次转置，因此一个 warp 从 `{1}` 的若干行中各取 {0} 字节，使各 lane 分散到不同的 bank。</translation>
    </message>
    <message>
      <source>It uses local memory, as an array does whose index is not a constant. Unroll the loop, or use shared memory.</source>
      <translation>它使用了局部内存，下标不是常量的数组就会如此。请展开循环，或使用共享内存。</translation>
    </message>
    <message>
      <source>It was stopped before it answered.</source>
      <translation>它在应答之前被停止了。</translation>
    </message>
    <message>
      <source>Iterations that differ in {0} use one element of `{1}`, so one thread runs them in order.</source>
      <translation>{0} 不同的多次迭代使用 `{1}` 的同一个元素，因此由一个线程按顺序运行它们。</translation>
    </message>
    <message>
      <source>Iterations that differ in {0} write one element of `{1}`. All of them count here, but TileLang keeps only each thread's own. Use `T.reduce_sum` or its like, or `T.serial` for {0}.</source>
      <translation>{0} 不同的多次迭代写入 `{1}` 的同一个元素。它们在这里全部计入，而 TileLang 只保留每个线程自己的。请使用 `T.reduce_sum` 之类的操作，或对 {0} 使用 `T.serial`。</translation>
    </message>
    <message>
      <source>Its bound</source>
      <translation>误差上界</translation>
    </message>
    <message>
      <source>Its boxes keep TMA busy for {0} cycles in each block. Longer rows need fewer.</source>
      <translation>它的框在每个线程块中占用 TMA {0} 个周期。行越长，所需周期越少。</translation>
    </message>
    <message>
      <source>Its code is the same as with {0}.</source>
      <translation>它的代码与取 {0} 时相同。</translation>
    </message>
    <message>
      <source>Its copies brought {0} more bytes than it expects.</source>
      <translation>复制带来的字节比它期待的多 {0} 个。</translation>
    </message>
    <message>
      <source>Its count is set here.</source>
      <translation>它的计数在此处设置。</translation>
    </message>
    <message>
      <source>Its descriptor asks for {0} × {1} × {2} of {3} and {4}.</source>
      <translation>它的描述符要求 {3} 与 {4} 的 {0} × {1} × {2}。</translation>
    </message>
    <message>
      <source>Its lanes conflict {0} ways in the banks of `{1}`. Pad or swizzle the rows, or have lanes take neighbouring words.</source>
      <translation>它的各 lane 在 `{1}` 的 bank 中发生 {0} 路冲突。请填充或 swizzle 各行，或让各 lane 访问相邻的字。</translation>
    </message>
    <message>
      <source>Its launch needs `{0}`, which is not one of its sizes, scalars or tensors.</source>
      <translation>它的启动需要 `{0}`，而这不是它的尺寸、标量或张量之一。</translation>
    </message>
    <message>
      <source>Its multiplies take {0} cycles of the tensor cores in each block.</source>
      <translation>它的乘法在每个线程块中占用张量核心 {0} 个周期。</translation>
    </message>
    <message>
      <source>Its operands are brought in by {0}.</source>
      <translation>它的操作数由 {0} 载入。</translation>
    </message>
    <message>
      <source>Its operands are read where they are, with no loads of their own.</source>
      <translation>它的操作数就地读取，无需单独加载。</translation>
    </message>
    <message>
      <source>Its row of `{0}` is picked by selects, so that the array stays in registers.</source>
      <translation>用选择指令取出 `{0}` 的相应行，使数组留在寄存器中。</translation>
    </message>
    <message>
      <source>Its special functions and conversions take {0} cycles in each block, at 16 values a cycle.</source>
      <translation>它的特殊函数和类型转换在每个线程块中耗费 {0} 个周期，每周期处理 16 个值。</translation>
    </message>
    <message>
      <source>Its tensors have other shapes or dtypes, so it poses another problem.</source>
      <translation>它的张量形状或数据类型不同，因此解的是另一个问题。</translation>
    </message>
    <message>
      <source>Its tensors were not kept, since it was called while a CUDA graph was being captured.</source>
      <translation>它的张量没有保存，因为调用时正在捕获 CUDA 图。</translation>
    </message>
    <message>
      <source>Its tensors were not kept, since they are larger than a run takes. Use smaller sizes.</source>
      <translation>它的张量没有保存，因为超出了一次运行所能接受的大小。请使用更小的尺寸。</translation>
    </message>
    <message>
      <source>Its values change threads here, in a layout conversion. Give the statements that share them the same layout.</source>
      <translation>它的值在此处经布局转换更换线程。请让共用这些值的语句使用相同的布局。</translation>
    </message>
    <message>
      <source>Journey</source>
      <translation>流向</translation>
    </message>
    <message>
      <source>Journey of the element</source>
      <translation>元素的流向</translation>
    </message>
    <message>
      <source>Judge every block</source>
      <translation>判定每个线程块</translation>
    </message>
    <message>
      <source>Judging a sum of atomics takes {0} bytes an element, and this machine's memory does not hold so many. Use smaller sizes.</source>
      <translation>判定原子加的和时每个元素需要 {0} 字节，而本机内存容纳不下。请使用更小的尺寸。</translation>
    </message>
    <message>
      <source>Just written: %1</source>
      <translation>刚写入：%1</translation>
    </message>
    <message>
      <source>K below the instruction's depth</source>
      <translation>K 小于指令深度</translation>
    </message>
    <message>
      <source>K is known only at launch, and here it is 0. The pipeline issues no load and waits for none, so D is `beta * C`.</source>
      <translation>K 只有在启动时才可知，而这里它是 0。流水线不发出也不等待任何加载，因此 D 就是 `beta * C`。</translation>
    </message>
    <message>
      <source>K is reordered on the way, so that `{0}` stays in the threads that computed it.</source>
      <translation>途中重排 K 的顺序，使 `{0}` 留在算出它的线程中。</translation>
    </message>
    <message>
      <source>Keep</source>
      <translation>保留</translation>
    </message>
    <message>
      <source>Keep Mine</source>
      <translation>保留我的</translation>
    </message>
    <message>
      <source>Keeps blocks resident for one tile after another.</source>
      <translation>让线程块保持驻留，逐个处理分块。</translation>
    </message>
    <message>
      <source>Keeps in registers a shared tile that only passes from one gemm to the next.</source>
      <translation>把只在两个 gemm 之间传递的共享分块留在寄存器中。</translation>
    </message>
    <message>
      <source>Keeps in registers a small array whose row is picked at run time.</source>
      <translation>把在运行时选取行的小数组留在寄存器中。</translation>
    </message>
    <message>
      <source>Keeps multiplies in flight while other work goes on.</source>
      <translation>让乘法与其他工作同时进行。</translation>
    </message>
    <message>
      <source>Kernel</source>
      <translation>内核</translation>
    </message>
    <message>
      <source>Kernel of line %1</source>
      <translation>第 %1 行的内核</translation>
    </message>
    <message>
      <source>Kernels (*.py *.ptx *.cu *.cuh);;All files (*)</source>
      <translation>内核 (*.py *.ptx *.cu *.cuh);;所有文件 (*)</translation>
    </message>
    <message>
      <source>Kernels are compiled here and run there. A host is any command that starts a program on the machine with the GPU.</source>
      <translation>内核在本机编译，在主机上运行。任何能在装有 GPU 的机器上启动程序的命令都可以作为主机。</translation>
    </message>
    <message>
      <source>Kernels of the file</source>
      <translation>文件中的内核</translation>
    </message>
    <message>
      <source>L2 is asked for the next iteration's part of `{0}` meanwhile.</source>
      <translation>同时把下一次迭代所需的那部分 `{0}` 预取到 L2。</translation>
    </message>
    <message>
      <source>Lane 8i + r supplies the address of row r of matrix i.</source>
      <translation>lane 8i + r 提供矩阵 i 第 r 行的地址。</translation>
    </message>
    <message>
      <source>Lanes</source>
      <translation>Lane</translation>
    </message>
    <message>
      <source>Lanes are numbered from 0 to 31, and the warps of this instruction from 0 to {0}.</source>
      <translation>lane 的编号是 0 到 31，此指令的 warp 编号是 0 到 {0}。</translation>
    </message>
    <message>
      <source>Lanes leave this loop at different times, so `T.activemask` in it has no fixed value. Run the loop equally often in all lanes, and put the condition in an `if`.</source>
      <translation>各 lane 离开此循环的时间不同，因此其中的 `T.activemask` 没有确定的值。请让所有 lane 循环相同的次数，并把条件写进 `if`。</translation>
    </message>
    <message>
      <source>Lanes of {0} cannot be read as another dtype.</source>
      <translation>{0} 的分量不能按另一种 dtype 读取。</translation>
    </message>
    <message>
      <source>Largest error</source>
      <translation>最大误差</translation>
    </message>
    <message>
      <source>Launch</source>
      <translation>内核启动</translation>
    </message>
    <message>
      <source>Launch: %1</source>
      <translation>启动配置：%1</translation>
    </message>
    <message>
      <source>Launcher</source>
      <translation>启动器</translation>
    </message>
    <message>
      <source>Launches its body on a grid of up to three axes, with 128 threads a block by default, and gives the block's indices.</source>
      <translation>在最多三个轴的网格上启动其主体，每个线程块默认 128 个线程，并给出线程块的索引。</translation>
    </message>
    <message>
      <source>Layout</source>
      <translation>布局</translation>
    </message>
    <message>
      <source>Layouts</source>
      <translation>布局</translation>
    </message>
    <message>
      <source>Layouts &amp;Side by Side</source>
      <translation>并排对比布局(&amp;S)</translation>
    </message>
    <message>
      <source>Leave This Page (Esc)</source>
      <translation>离开此页 (Esc)</translation>
    </message>
    <message>
      <source>Leave the Atlas (Esc)</source>
      <translation>退出图鉴 (Esc)</translation>
    </message>
    <message>
      <source>Leave the Lesson</source>
      <translation>退出课程</translation>
    </message>
    <message>
      <source>Leaves the innermost serial loop, as `break` does.</source>
      <translation>跳出最内层的串行循环，与 `break` 相同。</translation>
    </message>
    <message>
      <source>Left layout</source>
      <translation>左侧布局</translation>
    </message>
    <message>
      <source>Legend</source>
      <translation>图例</translation>
    </message>
    <message>
      <source>Lesson</source>
      <translation>课程</translation>
    </message>
    <message>
      <source>Lessons</source>
      <translation>课程</translation>
    </message>
    <message>
      <source>Let one thread update all of each element</source>
      <translation>让一个线程更新每个元素的全部位</translation>
    </message>
    <message>
      <source>Lets TMA and `wgmma` see this thread's earlier writes. The compiler also places those that are needed.</source>
      <translation>让 TMA 和 `wgmma` 看到本线程此前的写入。编译器也会自行放置必需的栅栏。</translation>
    </message>
    <message>
      <source>Lets a caller pass tensors that share memory: these are not `__restrict__`.</source>
      <translation>允许调用方传入共用内存的张量：它们不带 `__restrict__`。</translation>
    </message>
    <message>
      <source>Lets a kernel set itself up while the one before it ends (PDL).</source>
      <translation>让内核在前一个内核结束的同时完成自身的准备（PDL）。</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Light or dark</source>
      <translation>浅色或深色</translation>
    </message>
    <message>
      <source>Limited by %1. The floor is %2.</source>
      <translation>瓶颈是%1。下限为 %2。</translation>
    </message>
    <message>
      <source>Line</source>
      <translation>行</translation>
    </message>
    <message>
      <source>Line %1</source>
      <translation>第 %1 行</translation>
    </message>
    <message>
      <source>Line %1, %2: %3 for %4 cycles</source>
      <translation>第 %1 行，%2：%3，共 %4 个周期</translation>
    </message>
    <message>
      <source>Line %1, column %2</source>
      <translation>第 %1 行，第 %2 列</translation>
    </message>
    <message>
      <source>Line %1: %2 %3</source>
      <translation>第 %1 行：%2 %3</translation>
    </message>
    <message>
      <source>Line %1: part %2 of %3</source>
      <translation>第 %1 行：第 %2 / %3 段</translation>
    </message>
    <message>
      <source>Line {0} has one `{1}` too many.</source>
      <translation>第 {0} 行多了一个 `{1}`。</translation>
    </message>
    <message>
      <source>Line {0} is the first at which the kernel departs from the source: it leaves {2} in `{1}`, where the source gives {3}.</source>
      <translation>内核在第 {0} 行首次偏离源代码：该行在 `{1}` 中留下 {2}，而按源代码应为 {3}。</translation>
    </message>
    <message>
      <source>Line {0}: {1}</source>
      <translation>第 {0} 行：{1}</translation>
    </message>
    <message>
      <source>Linear attention</source>
      <translation>线性注意力</translation>
    </message>
    <message>
      <source>List the open files</source>
      <translation>列出打开的文件</translation>
    </message>
    <message>
      <source>Load %1 from a File…</source>
      <translation>从文件加载 %1…</translation>
    </message>
    <message>
      <source>Load Theirs</source>
      <translation>载入对方的</translation>
    </message>
    <message>
      <source>Load `{0}` as it is, then convert it on chip</source>
      <translation>按原样加载 `{0}`，再在片上转换</translation>
    </message>
    <message>
      <source>Load the File</source>
      <translation>载入文件</translation>
    </message>
    <message>
      <source>Loads a row that starts off a boundary in aligned pieces.</source>
      <translation>以对齐的片来加载起点未对齐的行。</translation>
    </message>
    <message>
      <source>Loads a tile once for two blocks.</source>
      <translation>一个分块只加载一次，供两个线程块使用。</translation>
    </message>
    <message>
      <source>Loads scales and other small values with the stages of a pipeline.</source>
      <translation>随流水线的各级加载缩放因子等少量数值。</translation>
    </message>
    <message>
      <source>Looking for a fix</source>
      <translation>正在寻找修复方法</translation>
    </message>
    <message>
      <source>Looking for kernels…</source>
      <translation>正在查找内核…</translation>
    </message>
    <message>
      <source>Looking for the GPU</source>
      <translation>正在查找 GPU</translation>
    </message>
    <message>
      <source>Looking in block {0}</source>
      <translation>正在线程块 {0} 中查找</translation>
    </message>
    <message>
      <source>Lowers a warpgroup's registers.</source>
      <translation>降低本 warpgroup 的寄存器数。</translation>
    </message>
    <message>
      <source>Lowers an element or a tile atomically.</source>
      <translation>对元素或分块做原子取最小。</translation>
    </message>
    <message>
      <source>M %1, N %2, K %3 on %4 threads.</source>
      <translation>M %1、N %2、K %3，由 %4 个线程执行。</translation>
    </message>
    <message>
      <source>Make it a variable first, with `{0} = T.alloc_var(dtype, init)`, or give this value a name of its own.</source>
      <translation>请先用 `{0} = T.alloc_var(dtype, init)` 把它变成变量，或给这个值另起一个名字。</translation>
    </message>
    <message>
      <source>Make the tiles agree.</source>
      <translation>请让各分块相互匹配。</translation>
    </message>
    <message>
      <source>Makes a barrier, or one for each count in a list; a phase ends after that many arrivals.</source>
      <translation>创建一个屏障，或为列表中的每个计数各建一个；到达次数达到计数后，一个阶段结束。</translation>
    </message>
    <message>
      <source>Makes a buffer in the named scope.</source>
      <translation>在指定的作用域中创建缓冲区。</translation>
    </message>
    <message>
      <source>Makes a buffer in the named scope; with `data=A.data` it is a view of `A`.</source>
      <translation>在指定的作用域中创建缓冲区；给出 `data=A.data` 时，它是 `A` 的视图。</translation>
    </message>
    <message>
      <source>Makes a fragment that many iterations of a `Parallel` loop may update at once.</source>
      <translation>创建一个可由 `Parallel` 循环的多次迭代同时更新的片段。</translation>
    </message>
    <message>
      <source>Makes a function a kernel whose arguments are annotated tensors and scalars.</source>
      <translation>把函数变为内核，其参数是带标注的张量和标量。</translation>
    </message>
    <message>
      <source>Makes a function a piece of kernel code that is inlined where it is called.</source>
      <translation>把函数变为一段内核代码，在调用处内联。</translation>
    </message>
    <message>
      <source>Makes a scalar that assignments change; each thread has its own, and it starts at zero.</source>
      <translation>创建一个可被赋值改变的标量；每个线程各有一份，初值为零。</translation>
    </message>
    <message>
      <source>Makes a scratch tensor, which passes data from one launch to the next.</source>
      <translation>创建一个临时张量，用于在相邻两次启动之间传递数据。</translation>
    </message>
    <message>
      <source>Makes a tile in tensor memory, on sm_100a: a gemm's accumulator or its A, reached by `copy` and `fill`.</source>
      <translation>在 sm_100a 的张量内存中创建分块：用作 gemm 的累加器或 A，可通过 `copy` 和 `fill` 访问。</translation>
    </message>
    <message>
      <source>Makes a tile in the block's shared memory.</source>
      <translation>在线程块的共享内存中创建一个分块。</translation>
    </message>
    <message>
      <source>Makes a tile that is spread over the threads' registers.</source>
      <translation>创建一个分布在各线程寄存器中的分块。</translation>
    </message>
    <message>
      <source>Makes an array of which each thread has its own.</source>
      <translation>创建一个每个线程各有一份的数组。</translation>
    </message>
    <message>
      <source>Makes an output tensor.</source>
      <translation>创建一个输出张量。</translation>
    </message>
    <message>
      <source>Making the inputs</source>
      <translation>正在生成输入</translation>
    </message>
    <message>
      <source>Making the page…</source>
      <translation>正在生成网页…</translation>
    </message>
    <message>
      <source>Mark every step of every lesson as not yet solved?</source>
      <translation>要把所有课程的每一步都标为未完成吗？</translation>
    </message>
    <message>
      <source>Match case</source>
      <translation>区分大小写</translation>
    </message>
    <message>
      <source>Matches as far as it was checked</source>
      <translation>已检查的部分一致</translation>
    </message>
    <message>
      <source>Matches the source and your formula</source>
      <translation>与源码和你的公式都一致</translation>
    </message>
    <message>
      <source>Matches the source exactly</source>
      <translation>与源代码完全一致</translation>
    </message>
    <message>
      <source>Matches the source, but not your formula</source>
      <translation>与源码一致，但与你的公式不一致</translation>
    </message>
    <message>
      <source>Matches the source, within rounding</source>
      <translation>在舍入误差内与源代码一致</translation>
    </message>
    <message>
      <source>Matches the source; your formula gave no result</source>
      <translation>与源码一致；你的公式没有给出结果</translation>
    </message>
    <message>
      <source>Matches your formula</source>
      <translation>与你的公式一致</translation>
    </message>
    <message>
      <source>Matrix Instructions</source>
      <translation>矩阵指令</translation>
    </message>
    <message>
      <source>Matrix instruction</source>
      <translation>矩阵指令</translation>
    </message>
    <message>
      <source>Matrix instructions of the file</source>
      <translation>文件中的矩阵指令</translation>
    </message>
    <message>
      <source>Matrix instructions, read as device code for sm_90a: %1.</source>
      <translation>按 sm_90a 设备代码读取到的矩阵指令：%1。</translation>
    </message>
    <message>
      <source>Maximize or Restore</source>
      <translation>最大化或还原</translation>
    </message>
    <message>
      <source>Maximize or restore the panel</source>
      <translation>最大化或还原面板</translation>
    </message>
    <message>
      <source>Measure</source>
      <translation>测量</translation>
    </message>
    <message>
      <source>Measure the Timeline</source>
      <translation>测量时间线</translation>
    </message>
    <message>
      <source>Measure the timeline on the GPU</source>
      <translation>在 GPU 上测量时间线</translation>
    </message>
    <message>
      <source>Measured</source>
      <translation>实测</translation>
    </message>
    <message>
      <source>Measuring the kernel's roundings</source>
      <translation>正在测量内核的舍入</translation>
    </message>
    <message>
      <source>Memory sets the limit; this run reaches %1% of it</source>
      <translation>上限由内存决定；本次运行达到其 %1%</translation>
    </message>
    <message>
      <source>More actions</source>
      <translation>更多操作</translation>
    </message>
    <message>
      <source>More than {0} different groups of threads need a barrier of their own, and the hardware has no more. Merge some roles.</source>
      <translation>超过 {0} 个不同的线程组各需要一个屏障，而硬件没有更多了。请合并一些角色。</translation>
    </message>
    <message>
      <source>More than {0} factories lead to this kernel. Return it sooner.</source>
      <translation>得到此内核要经过 {0} 层以上的工厂函数。请更早地返回它。</translation>
    </message>
    <message>
      <source>Move line {0} to after line {1}</source>
      <translation>将第 {0} 行移到第 {1} 行之后</translation>
    </message>
    <message>
      <source>Moves %1 × %2 elements between shared memory and registers.</source>
      <translation>在共享内存与寄存器之间搬运 %1 × %2 个元素。</translation>
    </message>
    <message>
      <source>Multiplies a 2:4 sparse A, given as its kept values and their positions E, by B.</source>
      <translation>用 B 乘 2:4 稀疏的 A，A 由保留的值及其位置 E 给出。</translation>
    </message>
    <message>
      <source>Multiplies as `gemm` does; the compiler places the waits.</source>
      <translation>与 `gemm` 一样相乘；等待由编译器放置。</translation>
    </message>
    <message>
      <source>Multiplies tiles whose values share a scale in blocks along K: e4m3 scales for blocks of 16, e8m0 for blocks of 32.</source>
      <translation>将沿 K 按块共用缩放因子的分块相乘：每 16 个值用 e4m3 因子，每 32 个值用 e8m0 因子。</translation>
    </message>
    <message>
      <source>Multiplies two pairs, lane by lane.</source>
      <translation>两对数逐分量相乘。</translation>
    </message>
    <message>
      <source>NVRTC, which compiles CUDA for the GPU, was not found in a version that suits the driver. Run `warpglass-get-nvrtc` (in a checkout, `./run`), or `pip install nvidia-cuda-nvrtc` (`nvidia-cuda-nvrtc-cu12` for a CUDA 12 driver), or give the library's path in WARPGLASS_NVRTC.</source>
      <translation>未找到与驱动匹配的 NVRTC（用于为 GPU 编译 CUDA）。请运行 `warpglass-get-nvrtc`（在源码目录中则是 `./run`）或 `pip install nvidia-cuda-nvrtc`（CUDA 12 驱动请用 `nvidia-cuda-nvrtc-cu12`），或在 WARPGLASS_NVRTC 中给出该库的路径。</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Name a byte of a tensor or a shared buffer by one number, as in `C[12]`.</source>
      <translation>请用一个数指明张量或共享缓冲区的字节，如 `C[12]`。</translation>
    </message>
    <message>
      <source>Name an element by its buffer and whole numbers, as in `C[3, 5]`.</source>
      <translation>请用缓冲区名和整数指明元素，如 `C[3, 5]`。</translation>
    </message>
    <message>
      <source>Name an operand of this instruction before the brackets: {0}.</source>
      <translation>请在方括号前写出此指令的一个操作数：{0}。</translation>
    </message>
    <message>
      <source>Neighbours have changed places.</source>
      <translation>相邻元素互换了位置。</translation>
    </message>
    <message>
      <source>Nests one serial loop for each extent.</source>
      <translation>为每个范围嵌套一层串行循环。</translation>
    </message>
    <message>
      <source>New Kernel</source>
      <translation>新建内核</translation>
    </message>
    <message>
      <source>New host</source>
      <translation>新主机</translation>
    </message>
    <message>
      <source>New to tensor cores? Start here, with short lessons that the compiler checks.</source>
      <translation>刚接触张量核心？从这里开始：简短的课程，由编译器检查答案。</translation>
    </message>
    <message>
      <source>New watch</source>
      <translation>新建监视</translation>
    </message>
    <message>
      <source>Next</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Next &amp;Instruction</source>
      <translation>下一条指令(&amp;I)</translation>
    </message>
    <message>
      <source>Next &amp;Statement</source>
      <translation>下一条语句(&amp;S)</translation>
    </message>
    <message>
      <source>Next (F3)</source>
      <translation>下一个 (F3)</translation>
    </message>
    <message>
      <source>Next Seed</source>
      <translation>下一个种子</translation>
    </message>
    <message>
      <source>Next Step of the Access</source>
      <translation>访问的下一步</translation>
    </message>
    <message>
      <source>Next Tab</source>
      <translation>下一个标签页</translation>
    </message>
    <message>
      <source>Next match</source>
      <translation>下一个匹配项</translation>
    </message>
    <message>
      <source>Next step</source>
      <translation>下一步</translation>
    </message>
    <message>
      <source>Next wrong value</source>
      <translation>下一个错误值</translation>
    </message>
    <message>
      <source>No</source>
      <translation>不</translation>
    </message>
    <message>
      <source>No GPU: runs use the simulator</source>
      <translation>没有 GPU：使用模拟器运行</translation>
    </message>
    <message>
      <source>No NaN is stored.</source>
      <translation>没有存储过 NaN。</translation>
    </message>
    <message>
      <source>No Python file in `%1` holds a kernel.</source>
      <translation>`%1` 中没有含内核的 Python 文件。</translation>
    </message>
    <message>
      <source>No `T.gemm` selects this row: TileLang has no multiply that is both sparse and block-scaled.</source>
      <translation>没有 `T.gemm` 会选用此条目：TileLang 没有既稀疏又带块缩放的乘法。</translation>
    </message>
    <message>
      <source>No `T.gemm` selects this row: it clamps its sum, and a gemm's sum wraps.</source>
      <translation>没有 `T.gemm` 会选用此条目：它对和做饱和处理，而 gemm 的和会回绕。</translation>
    </message>
    <message>
      <source>No `T.gemm` selects this row: it counts the bits of a ^ b, which is no product.</source>
      <translation>没有 `T.gemm` 会选用此条目：它统计 a ^ b 中为 1 的位数，这不是乘积。</translation>
    </message>
    <message>
      <source>No `T.gemm` selects this row: it is a second spelling of another.</source>
      <translation>没有 `T.gemm` 会选用此条目：它是另一条目的别种写法。</translation>
    </message>
    <message>
      <source>No `T.gemm` selects this row: it keeps pairs of values, which the metadata of `T.gemm_sp` cannot describe.</source>
      <translation>没有 `T.gemm` 会选用此条目：它成对地保留值，而 `T.gemm_sp` 的元数据无法描述这一点。</translation>
    </message>
    <message>
      <source>No `T.gemm` selects this row: on every target that has it, the compiler prefers a larger instruction, even for a tile of this shape.</source>
      <translation>没有 `T.gemm` 会选用此条目：在所有支持它的目标上，即使分块正是这个形状，编译器也会优先选用更大的指令。</translation>
    </message>
    <message>
      <source>No `T.gemm` selects this row: warpglass moves tensor memory in other shapes, 8 or more columns at a time.</source>
      <translation>没有 `T.gemm` 会选用此条目：warpglass 以其他形状搬运张量内存，每次至少 8 列。</translation>
    </message>
    <message>
      <source>No block differs from the source when the simulator runs it alone. Look for a race between blocks, or compare with a run on the GPU.</source>
      <translation>在模拟器中单独运行时，没有线程块与源代码不同。请查找线程块之间的竞争，或与 GPU 上的运行比较。</translation>
    </message>
    <message>
      <source>No buffer has been laid out, so there is no `{0}` to show.</source>
      <translation>还没有任何缓冲区完成布局，因此没有 `{0}` 可显示。</translation>
    </message>
    <message>
      <source>No byte has two writers</source>
      <translation>没有字节有两个写入者</translation>
    </message>
    <message>
      <source>No command matches</source>
      <translation>没有匹配的命令</translation>
    </message>
    <message>
      <source>No difference</source>
      <translation>没有差异</translation>
    </message>
    <message>
      <source>No element changes thread. {0} of {1} take another place in its registers.</source>
      <translation>没有元素换线程。{1} 个中有 {0} 个在该线程的寄存器里换了位置。</translation>
    </message>
    <message>
      <source>No element moves: each has the same thread, and the same place among its values.</source>
      <translation>没有元素移动：每个元素的线程相同，在该线程各值中的位置也相同。</translation>
    </message>
    <message>
      <source>No fault so far; checking the rest</source>
      <translation>目前没有故障；正在检查其余部分</translation>
    </message>
    <message>
      <source>No fix on this line</source>
      <translation>此行没有可用的修复</translation>
    </message>
    <message>
      <source>No infinity reaches a tensor. On chip, those of a sign that the kernel spells out were passed over.</source>
      <translation>没有无穷大写入张量。片上那些与内核明写的无穷大同号的值已被略过。</translation>
    </message>
    <message>
      <source>No instruction comes from this line, so its breakpoint is never reached.</source>
      <translation>此行没有生成指令，因此永远不会到达它的断点。</translation>
    </message>
    <message>
      <source>No instruction has all of these words.</source>
      <translation>没有哪条指令包含所有这些词。</translation>
    </message>
    <message>
      <source>No instruction matches all of these filters.</source>
      <translation>没有指令同时符合这些筛选条件。</translation>
    </message>
    <message>
      <source>No lesson is open. The button above lists them.</source>
      <translation>没有打开的课程。点击上方的按钮可以列出课程。</translation>
    </message>
    <message>
      <source>No library does this job: the kernel is not one product of two whole matrices.</source>
      <translation>没有库做同样的工作：此内核不是两个完整矩阵的一次乘积。</translation>
    </message>
    <message>
      <source>No line of the kernel holds `{0}`.</source>
      <translation>内核中没有哪一行含有 `{0}`。</translation>
    </message>
    <message>
      <source>No match</source>
      <translation>无匹配项</translation>
    </message>
    <message>
      <source>No matches</source>
      <translation>无匹配项</translation>
    </message>
    <message>
      <source>No other is wrong.</source>
      <translation>其余元素都正确。</translation>
    </message>
    <message>
      <source>No parameter of `{0}` gives a tensor its shape, so there are no other sizes to try.</source>
      <translation>`{0}` 没有决定张量形状的参数，因此没有其他尺寸可试。</translation>
    </message>
    <message>
      <source>No parameter of `{0}` gives a tile size, the threads or the stages. Make those numbers parameters of the function, or give one parameter several values.</source>
      <translation>`{0}` 没有哪个参数决定分块大小、线程数或级数。请把这些数改为函数的参数，或给某个参数多个值。</translation>
    </message>
    <message>
      <source>No problems. Errors and warnings would be listed here, with their fixes.</source>
      <translation>没有问题。错误和警告会连同修复方法一起列在这里。</translation>
    </message>
    <message>
      <source>No producer warpgroup is added: {0}.</source>
      <translation>未添加生产者 warpgroup：{0}。</translation>
    </message>
    <message>
      <source>No race, deadlock or overrun</source>
      <translation>没有竞争、死锁或越界</translation>
    </message>
    <message>
      <source>No recovery copy could be written. %1</source>
      <translation>无法写入恢复副本。%1</translation>
    </message>
    <message>
      <source>No swizzle</source>
      <translation>无 swizzle</translation>
    </message>
    <message>
      <source>No tensor map can describe `{0}`: {1}.</source>
      <translation>没有张量映射能描述 `{0}`：{1}。</translation>
    </message>
    <message>
      <source>No thread holds `{0}`. Check the tile's shape.</source>
      <translation>没有线程持有 `{0}`。请检查分块的形状。</translation>
    </message>
    <message>
      <source>No thread holds {0}: the tensor core reads it from shared memory, through a descriptor.</source>
      <translation>没有线程持有 {0}：张量核心通过描述符从共享内存读取它。</translation>
    </message>
    <message>
      <source>No thread reads `{0}`.</source>
      <translation>没有线程读取 `{0}`。</translation>
    </message>
    <message>
      <source>No thread reads or writes `{0}`.</source>
      <translation>没有线程读写 `{0}`。</translation>
    </message>
    <message>
      <source>No thread writes `{0}`.</source>
      <translation>没有线程写入 `{0}`。</translation>
    </message>
    <message>
      <source>No variable `{0}` is in scope here. Those of a `T.Parallel` are only within its instructions.</source>
      <translation>此处作用域内没有变量 `{0}`。`T.Parallel` 的变量只存在于它的指令之内。</translation>
    </message>
    <message>
      <source>No worker answered through `{0}`. Check that the command runs without asking anything, or give it more seconds with WARPGLASS_PATIENCE. {1}</source>
      <translation>没有工作进程通过 `{0}` 应答。请确认该命令无需任何交互即可运行，或用 WARPGLASS_PATIENCE 多给它几秒。{1}</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>None found</source>
      <translation>未找到</translation>
    </message>
    <message>
      <source>None in this file</source>
      <translation>本文件中没有</translation>
    </message>
    <message>
      <source>None of the {0} elements of `{1}` is written, since the kernel never stores to it. Store the result there, or remove the argument.</source>
      <translation>`{1}` 的 {0} 个元素都没有被写入，因为内核从不向它存储。请把结果存到那里，或删除该参数。</translation>
    </message>
    <message>
      <source>None of the {0} elements of `{1}` is written: each store to it is outside it, or is never reached. Check its indices and conditions.</source>
      <translation>`{1}` 的 {0} 个元素都没有被写入：对它的每次存储要么越界，要么从未执行到。请检查其索引和条件。</translation>
    </message>
    <message>
      <source>None yet. Choose Kernel &gt; Capture a Run, to keep the kernels that your program calls.</source>
      <translation>还没有。选择“内核 &gt; 捕获一次运行”，即可保存你的程序调用的内核。</translation>
    </message>
    <message>
      <source>Not changed by this step</source>
      <translation>此步未改变</translation>
    </message>
    <message>
      <source>Not checked</source>
      <translation>未检查</translation>
    </message>
    <message>
      <source>Not compiled: see Problems</source>
      <translation>未通过编译：请查看“问题”</translation>
    </message>
    <message>
      <source>Not connected</source>
      <translation>未连接</translation>
    </message>
    <message>
      <source>Not held at this moment</source>
      <translation>此刻未持有</translation>
    </message>
    <message>
      <source>Not judged</source>
      <translation>未判定</translation>
    </message>
    <message>
      <source>Not read in this mode: a swizzled K-major row holds the instruction's whole depth.</source>
      <translation>此模式下不读取：经 swizzle 的 K 主序的一行已容纳指令的全部深度。</translation>
    </message>
    <message>
      <source>Not saved to a file yet</source>
      <translation>尚未保存到文件</translation>
    </message>
    <message>
      <source>Not saved.</source>
      <translation>未保存。</translation>
    </message>
    <message>
      <source>Not tested yet</source>
      <translation>尚未测试</translation>
    </message>
    <message>
      <source>Not written yet</source>
      <translation>尚未写入</translation>
    </message>
    <message>
      <source>Not yet</source>
      <translation>还不对</translation>
    </message>
    <message>
      <source>Nothing from line %1</source>
      <translation>第 %1 行没有生成代码</translation>
    </message>
    <message>
      <source>Nothing gives `{0}` all its values, so these are assumed: {1}. Set your own in the Parameters panel, or in a `# warpglass:` comment.</source>
      <translation>没有任何地方给出 `{0}` 的全部取值，因此假定为：{1}。可在“参数”面板或 `# warpglass:` 注释中自行设置。</translation>
    </message>
    <message>
      <source>Nothing gives `{0}` all its values, so these are assumed: {1}. Set your own with `--set`, or in a `# warpglass:` comment.</source>
      <translation>没有任何地方给出 `{0}` 的全部取值，因此假定为：{1}。可用 `--set` 或 `# warpglass:` 注释自行设置。</translation>
    </message>
    <message>
      <source>Nothing orders the two. Put a barrier between them.</source>
      <translation>两者之间没有任何顺序保证。请在它们之间放一个屏障。</translation>
    </message>
    <message>
      <source>Nothing says what {0} should be.</source>
      <translation>没有给出 {0} 的应有值。</translation>
    </message>
    <message>
      <source>Nothing that was tried beats the values that the search began with.</source>
      <translation>尝试过的取值都不比搜索开始时的更快。</translation>
    </message>
    <message>
      <source>Nothing waits for the copy.</source>
      <translation>没有等待这次复制。</translation>
    </message>
    <message>
      <source>Nothing waits for the multiply.</source>
      <translation>没有等待这次乘法。</translation>
    </message>
    <message>
      <source>Nothing was exported. %1</source>
      <translation>没有导出任何内容。%1</translation>
    </message>
    <message>
      <source>Nothing was exported: the kernel no longer compiles.</source>
      <translation>没有导出任何内容：内核已无法通过编译。</translation>
    </message>
    <message>
      <source>Nothing was saved. %1</source>
      <translation>没有保存任何内容。%1</translation>
    </message>
    <message>
      <source>Nothing writes to `{0}`.</source>
      <translation>没有任何语句写入 `{0}`。</translation>
    </message>
    <message>
      <source>Nothing writes {0} of the {1} elements of `{2}`. The first is `{3}`. Check that the grid and the loops cover it. If the rest is meant to keep its values, give them: `# warpglass: {2}=[0]`.</source>
      <translation>`{2}` 的 {1} 个元素中有 {0} 个从未被写入。第一个是 `{3}`。请检查网格和循环是否覆盖了它。如果其余元素本应保持原值，请给出这些值：`# warpglass: {2}=[0]`。</translation>
    </message>
    <message>
      <source>Now edit the kernel, or change the target or a parameter.</source>
      <translation>现在可以编辑内核，或更改目标、参数。</translation>
    </message>
    <message>
      <source>Numbers</source>
      <translation>数字</translation>
    </message>
    <message>
      <source>Occupancy</source>
      <translation>占用率</translation>
    </message>
    <message>
      <source>Offset</source>
      <translation>偏移</translation>
    </message>
    <message>
      <source>On floats {0} times smaller it matches. If yours are that small, give their range in a `# warpglass:` comment, or give your own.</source>
      <translation>浮点数缩小 {0} 倍后结果一致。如果你的数值就这么小，请在 `# warpglass:` 注释中给出它们的范围，或提供你自己的输入。</translation>
    </message>
    <message>
      <source>On line {0} of the PTX that NVRTC made of this file: {1}</source>
      <translation>在 NVRTC 由此文件生成的 PTX 的第 {0} 行：{1}</translation>
    </message>
    <message>
      <source>On line {0}, each product is added to its sum with one rounding.</source>
      <translation>在第 {0} 行，每个乘积加到和上时只舍入一次。</translation>
    </message>
    <message>
      <source>On line {0}, two {1} values are made at a time, by {2}.</source>
      <translation>第 {0} 行用 {2} 一次得到两个 {1} 值。</translation>
    </message>
    <message>
      <source>Once a kernel compiles, it can be run and judged here.</source>
      <translation>内核通过编译后，可以在这里运行并判定。</translation>
    </message>
    <message>
      <source>Once a kernel compiles, this shows the instruction chosen for each operation, and why each better one was passed over.</source>
      <translation>内核通过编译后，这里会显示为每个操作选择的指令，以及更好的指令为何未被选用。</translation>
    </message>
    <message>
      <source>Once a kernel compiles, this shows which thread holds each element of its buffers, and which bytes and banks each one touches.</source>
      <translation>内核通过编译后，这里会显示缓冲区的每个元素由哪个线程持有，以及各线程访问哪些字节和 bank。</translation>
    </message>
    <message>
      <source>Once a kernel has parameters, their fastest values can be searched for here.</source>
      <translation>内核有了参数之后，可以在这里搜索最快的取值。</translation>
    </message>
    <message>
      <source>One `mma.sync` by each warp, on local buffers that hold its fragments.</source>
      <translation>每个 warp 执行一条 `mma.sync`，操作数是存放其片段的局部缓冲区。</translation>
    </message>
    <message>
      <source>One bit for each lane in which the predicate holds.</source>
      <translation>谓词成立的每个 lane 对应一位。</translation>
    </message>
    <message>
      <source>One bit for each lane that the branches around it let through.</source>
      <translation>外层分支放行的每个 lane 各占一位。</translation>
    </message>
    <message>
      <source>One bit for each lane whose value has the same bits as this lane's.</source>
      <translation>值与本 lane 逐位相同的每个 lane 各占一位。</translation>
    </message>
    <message>
      <source>One chunk from each of eight rows is read with no bank conflict.</source>
      <translation>从八行中各读一个小块，没有 bank 冲突。</translation>
    </message>
    <message>
      <source>One chunk from each of eight rows is read with {0}-way bank conflicts.</source>
      <translation>从八行中各读一个小块，有 {0} 路 bank 冲突。</translation>
    </message>
    <message>
      <source>One lane of a vector.</source>
      <translation>向量的一个分量。</translation>
    </message>
    <message>
      <source>One of the two compiles failed, so it has no code to compare.</source>
      <translation>两次编译中有一次失败，因此没有可比较的代码。</translation>
    </message>
    <message>
      <source>One over the square root.</source>
      <translation>平方根的倒数。</translation>
    </message>
    <message>
      <source>One side has {0} lanes, and the other {1}. Make them agree.</source>
      <translation>一侧有 {0} 个分量，另一侧有 {1} 个。请使两者一致。</translation>
    </message>
    <message>
      <source>One thread asks TMA for boxes of {0} x {1}, and an mbarrier counts their bytes.</source>
      <translation>由一个线程向 TMA 请求 {0} x {1} 的 box，并由一个 mbarrier 统计它们的字节数。</translation>
    </message>
    <message>
      <source>One thread asks TMA, the Tensor Memory Accelerator, to move a box of a tensor to or from shared memory. A tensor map describes the tensor, the box and the swizzle, so no thread holds an element.</source>
      <translation>一个线程请求 TMA（张量内存加速器）把张量的一个 box 搬入或搬出共享内存。张量、box 和 swizzle 都由张量映射描述，因此没有线程持有元素。</translation>
    </message>
    <message>
      <source>One thread asks the tensor core to multiply</source>
      <translation>一个线程请求张量核心计算</translation>
    </message>
    <message>
      <source>One thread has TMA store it, in boxes of {0} x {1}.</source>
      <translation>由一个线程让 TMA 存储它，每个 box 为 {0} x {1}。</translation>
    </message>
    <message>
      <source>One thread issues it, and it accumulates in tensor memory.</source>
      <translation>它由一个线程发出，并在张量内存中累加。</translation>
    </message>
    <message>
      <source>One warp loads {0} 16-bit values from shared memory into registers.</source>
      <translation>一个 warp 把 {0}（元素为 16 位）从共享内存加载到寄存器。</translation>
    </message>
    <message>
      <source>One warp loads {0} lanes by {1} columns of tensor memory into registers.</source>
      <translation>一个 warp 把张量内存的 {0} 个 lane × {1} 列加载到寄存器。</translation>
    </message>
    <message>
      <source>One warp multiplies</source>
      <translation>一个 warp 计算</translation>
    </message>
    <message>
      <source>One warp stores registers to {0} lanes by {1} columns of tensor memory.</source>
      <translation>一个 warp 把寄存器存入张量内存的 {0} 个 lane × {1} 列。</translation>
    </message>
    <message>
      <source>One warp stores {0} 16-bit values from registers to shared memory.</source>
      <translation>一个 warp 把 {0}（元素为 16 位）从寄存器存入共享内存。</translation>
    </message>
    <message>
      <source>One warpgroup loads tiles and another adds them up. In the kernel `hasty` they race, though the result may be right.</source>
      <translation>一个 warpgroup 加载分块，另一个把它们相加。在内核 `hasty` 中两者存在竞争，尽管结果可能是正确的。</translation>
    </message>
    <message>
      <source>One warpgroup of four warps multiplies</source>
      <translation>一个 warpgroup（四个 warp）计算</translation>
    </message>
    <message>
      <source>One {0} of metadata describes {1} values along K, so a tile of {2} by {3} needs {2} by {4} of them, but `{5}` has shape {6}.</source>
      <translation>一个 {0} 元数据描述沿 K 的 {1} 个值，因此 {2} × {3} 的分块需要 {2} × {4} 个，但 `{5}` 的形状是 {6}。</translation>
    </message>
    <message>
      <source>Only PTX with 64-bit addresses can be read.</source>
      <translation>只能读取使用 64 位地址的 PTX。</translation>
    </message>
    <message>
      <source>Only a TileLang kernel can be tuned.</source>
      <translation>只有 TileLang 内核可以调优。</translation>
    </message>
    <message>
      <source>Only a TileLang kernel has a reference. Run this one on `sim` or `gpu`.</source>
      <translation>只有 TileLang 内核有参考实现。请在 `sim` 或 `gpu` 上运行这个内核。</translation>
    </message>
    <message>
      <source>Only a TileLang kernel that compiles here can be compared.</source>
      <translation>只有在这里能编译的 TileLang 内核才能比较。</translation>
    </message>
    <message>
      <source>Only a name, an attribute or an element can be assigned to. To compare, use `==`.</source>
      <translation>只能给名称、属性或元素赋值。要比较，请使用 `==`。</translation>
    </message>
    <message>
      <source>Only a run knows who writes each byte</source>
      <translation>只有运行后才知道每个字节由谁写入</translation>
    </message>
    <message>
      <source>Only a run on a GPU is timed.</source>
      <translation>只有在 GPU 上的运行才会计时。</translation>
    </message>
    <message>
      <source>Only a serial loop can be left early: the iterations of `T.Parallel` have no order. Use an `if`.</source>
      <translation>只有串行循环才能提前退出：`T.Parallel` 的迭代没有先后顺序。请使用 `if`。</translation>
    </message>
    <message>
      <source>Only an argument can have strides, and one that has cannot be viewed. Index `{0}` itself.</source>
      <translation>只有参数可以带步幅，而带步幅的参数不能创建视图。请直接索引 `{0}`。</translation>
    </message>
    <message>
      <source>Only an argument of one axis can hold pointers.</source>
      <translation>只有一维的参数才能存放指针。</translation>
    </message>
    <message>
      <source>Only every second nibble is wrong: the high one of a byte.</source>
      <translation>只有每隔一个半字节出错：字节的高半部分。</translation>
    </message>
    <message>
      <source>Only every second nibble is wrong: the low one of a byte.</source>
      <translation>只有每隔一个半字节出错：字节的低半部分。</translation>
    </message>
    <message>
      <source>Only float32 and float64 can be rounded in a direction, and this is {0}. Cast it first, or round to nearest.</source>
      <translation>只有 float32 和 float64 可以定向舍入，而这是 {0}。请先转换类型，或舍入到最近值。</translation>
    </message>
    <message>
      <source>Only lanes {0}-{1} of tensor memory are in reach of {2}, but it takes lanes {3}-{4} of `{5}`.</source>
      <translation>{2} 只能访问张量内存的 lane {0}-{1}，但它取的是 `{5}` 的 lane {3}-{4}。</translation>
    </message>
    <message>
      <source>Only one end of this slice counts from the end of `{0}`, and TileLang then gets its length wrong. Write both ends from the start.</source>
      <translation>此切片只有一端从 `{0}` 的末尾算起，这时 TileLang 会算错它的长度。请把两端都从开头算起。</translation>
    </message>
    <message>
      <source>Only patterns of values, names and fixed sequences are supported. Use `if`.</source>
      <translation>只支持由值、名称和定长序列构成的模式。请使用 `if`。</translation>
    </message>
    <message>
      <source>Only some lanes of warp {0} reach this multiply, which needs all {1}.</source>
      <translation>warp {0} 只有部分 lane 到达这条乘法，而它需要全部 {1} 个。</translation>
    </message>
    <message>
      <source>Only the first %1 files and folders were read.</source>
      <translation>只读取了前 %1 个文件和文件夹。</translation>
    </message>
    <message>
      <source>Only the first axis of `cluster_dims` decides which blocks run together. All of them count in `T.block_rank_in_cluster`.</source>
      <translation>只有 `cluster_dims` 的第一个轴决定哪些线程块一起运行。所有轴都计入 `T.block_rank_in_cluster`。</translation>
    </message>
    <message>
      <source>Only the first {0} printed lines are kept. Print under a condition.</source>
      <translation>只保留打印的前 {0} 行。请给打印加上条件。</translation>
    </message>
    <message>
      <source>Only the first {0} variants of this kernel are kept.</source>
      <translation>只保存此内核的前 {0} 个变体。</translation>
    </message>
    <message>
      <source>Only the threads chosen on line {0} would leave the loop here, and the others could wait for them forever. Break outside the role, or give each role a loop of its own.</source>
      <translation>只有第 {0} 行选中的线程会在此退出循环，其余线程可能永远等待它们。请在角色之外退出，或让每个角色使用自己的循环。</translation>
    </message>
    <message>
      <source>Only the width matters to a copy. Values narrower than a byte move as bytes.</source>
      <translation>复制只关心宽度。不足一字节的值按字节搬运。</translation>
    </message>
    <message>
      <source>Only wgmma multiplies these dtypes on {0}, and it cannot be used: {1}.</source>
      <translation>在 {0} 上只有 wgmma 能乘这些数据类型，但无法使用它：{1}。</translation>
    </message>
    <message>
      <source>Only {0} of the cluster's {1} threads reach this sync, so they wait forever. Let every thread of every block reach it.</source>
      <translation>簇的 {1} 个线程中只有 {0} 个到达此同步，因此它们会永远等待。请让每个线程块的每个线程都到达这里。</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open &amp;Folder…</source>
      <translation>打开文件夹(&amp;F)…</translation>
    </message>
    <message>
      <source>Open &amp;Recent</source>
      <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
      <source>Open Folder</source>
      <translation>打开文件夹</translation>
    </message>
    <message>
      <source>Open Its PTX</source>
      <translation>打开它的 PTX</translation>
    </message>
    <message>
      <source>Open a Captured Kernel…</source>
      <translation>打开已捕获的内核…</translation>
    </message>
    <message>
      <source>Open a File…</source>
      <translation>打开文件…</translation>
    </message>
    <message>
      <source>Open a folder to see its kernels, and whether each compiles.</source>
      <translation>打开一个文件夹，查看其中的内核以及各自能否编译。</translation>
    </message>
    <message>
      <source>Open a kernel that compiles, and its buffers are listed here.</source>
      <translation>打开一个能通过编译的内核，它的缓冲区就会列在这里。</translation>
    </message>
    <message>
      <source>Open a kernel to see its CUDA, PTX and SASS.</source>
      <translation>打开一个内核，即可查看它的 CUDA、PTX 和 SASS。</translation>
    </message>
    <message>
      <source>Open as Kernel</source>
      <translation>作为内核打开</translation>
    </message>
    <message>
      <source>Open files</source>
      <translation>打开的文件</translation>
    </message>
    <message>
      <source>Open in the Browser</source>
      <translation>在浏览器中打开</translation>
    </message>
    <message>
      <source>Open the PTX</source>
      <translation>打开 PTX</translation>
    </message>
    <message>
      <source>Operand</source>
      <translation>操作数</translation>
    </message>
    <message>
      <source>Operand %1</source>
      <translation>操作数 %1</translation>
    </message>
    <message>
      <source>Operands in shared memory are read only K-major.</source>
      <translation>共享内存中的操作数只能按 K 主序读取。</translation>
    </message>
    <message>
      <source>Operations and their instructions</source>
      <translation>各操作及其指令</translation>
    </message>
    <message>
      <source>Optional; shown in the status bar</source>
      <translation>可选；显示在状态栏中</translation>
    </message>
    <message>
      <source>Order of the warps</source>
      <translation>warp 的顺序</translation>
    </message>
    <message>
      <source>Orders a transposing loop so that lanes use different banks.</source>
      <translation>安排转置循环的顺序，使各 lane 使用不同的 bank。</translation>
    </message>
    <message>
      <source>Outline</source>
      <translation>大纲</translation>
    </message>
    <message>
      <source>Overrun</source>
      <translation>越界</translation>
    </message>
    <message>
      <source>PTX can have up to {0} MiB.</source>
      <translation>PTX 至多可有 {0} MiB。</translation>
    </message>
    <message>
      <source>PTX is ASCII text, and this byte is not. Give the PTX, not a cubin.</source>
      <translation>PTX 是 ASCII 文本，而这个字节不是。请给出 PTX，而不是 cubin。</translation>
    </message>
    <message>
      <source>PTX is read-only here.</source>
      <translation>PTX 在这里是只读的。</translation>
    </message>
    <message>
      <source>Pad `{0}` by {1} after every 128 bytes</source>
      <translation>在 `{0}` 的每 128 字节之后填充 {1}</translation>
    </message>
    <message>
      <source>Pad both operands with zeros to K = {0}</source>
      <translation>把两个操作数用零填充到 K = {0}</translation>
    </message>
    <message>
      <source>Pad each row of `{0}` by {1}</source>
      <translation>为 `{0}` 的每一行填充 {1}</translation>
    </message>
    <message>
      <source>Pale chunks are for the next instructions.</source>
      <translation>浅色的小块供后续指令使用。</translation>
    </message>
    <message>
      <source>Panels in this place</source>
      <translation>此处的面板</translation>
    </message>
    <message>
      <source>Parameters</source>
      <translation>参数</translation>
    </message>
    <message>
      <source>Parameters to search</source>
      <translation>要搜索的参数</translation>
    </message>
    <message>
      <source>Parts of the atlas</source>
      <translation>图鉴的各部分</translation>
    </message>
    <message>
      <source>Passed over: %1</source>
      <translation>未选用：%1</translation>
    </message>
    <message>
      <source>Passes</source>
      <translation>编译遍</translation>
    </message>
    <message>
      <source>Pasted</source>
      <translation>粘贴</translation>
    </message>
    <message>
      <source>Path</source>
      <translation>路径</translation>
    </message>
    <message>
      <source>Phase {0} of `{1}` can complete before the wait of {2} on line {3} has seen the phase before it, and the wait would then hang. Order an arrival after this wait.</source>
      <translation>在{2} 于第 {3} 行的等待看到前一阶段之前，`{1}` 的阶段 {0} 就可能完成，该等待随后会挂起。请在此等待之后安排一次到达。</translation>
    </message>
    <message>
      <source>Phase {0} of `{1}` has all its {2} arrivals and is waiting for bytes when {3} arrives on line {4}. Wait for the phase first, or raise the count.</source>
      <translation>{3} 在第 {4} 行到达时，`{1}` 的阶段 {0} 已收齐 {2} 次到达，正在等待字节。请先等待该阶段，或增大计数。</translation>
    </message>
    <message>
      <source>Phases {0} and {1} have both completed unseen by this wait, so it may have been overtaken. Order an arrival after it.</source>
      <translation>阶段 {0} 和 {1} 都已完成，而此等待均未看到，因此它可能已被超越。请在它之后安排一次到达。</translation>
    </message>
    <message>
      <source>Picks each token's best experts, as the router of a mixture does. A round finds the largest score and its first place, then strikes it out.</source>
      <translation>像混合专家模型的路由器那样，为每个 token 选出最佳的专家。每一轮找出最大的得分及其首次出现的位置，然后把它划掉。</translation>
    </message>
    <message>
      <source>Picture of the buffer</source>
      <translation>缓冲区示意图</translation>
    </message>
    <message>
      <source>Pin</source>
      <translation>固定</translation>
    </message>
    <message>
      <source>Pin Current</source>
      <translation>固定当前结果</translation>
    </message>
    <message>
      <source>Pin this compile, then edit the kernel or change the target or a parameter, to compare path, code and time.</source>
      <translation>先固定这次编译，再编辑内核或更改目标、参数，即可比较路径、代码和耗时。</translation>
    </message>
    <message>
      <source>Pinned</source>
      <translation>已固定</translation>
    </message>
    <message>
      <source>Pinned and current figures</source>
      <translation>固定版本与当前版本的数据</translation>
    </message>
    <message>
      <source>Pipeline the loop on line {0}, with {1} stages</source>
      <translation>将第 {0} 行的循环流水化，使用 {1} 级</translation>
    </message>
    <message>
      <source>Position on the roofline</source>
      <translation>在屋顶线上的位置</translation>
    </message>
    <message>
      <source>Positive infinity, or the largest value of a float dtype that has none.</source>
      <translation>正无穷大；对没有无穷大的浮点类型，则是其最大值。</translation>
    </message>
    <message>
      <source>Predict</source>
      <translation>预测</translation>
    </message>
    <message>
      <source>Predict, click or edit, and the compiler checks your answer. No GPU is needed.</source>
      <translation>预测、点击或编辑，由编译器检查你的答案。不需要 GPU。</translation>
    </message>
    <message>
      <source>Predicted</source>
      <translation>预测</translation>
    </message>
    <message>
      <source>Previous (Shift+F3)</source>
      <translation>上一个 (Shift+F3)</translation>
    </message>
    <message>
      <source>Previous Instruction</source>
      <translation>上一条指令</translation>
    </message>
    <message>
      <source>Previous Statement</source>
      <translation>上一条语句</translation>
    </message>
    <message>
      <source>Previous Step of the Access</source>
      <translation>访问的上一步</translation>
    </message>
    <message>
      <source>Previous Tab</source>
      <translation>上一个标签页</translation>
    </message>
    <message>
      <source>Previous match</source>
      <translation>上一个匹配项</translation>
    </message>
    <message>
      <source>Previous step</source>
      <translation>上一步</translation>
    </message>
    <message>
      <source>Printed</source>
      <translation>打印输出</translation>
    </message>
    <message>
      <source>Printed: {0} of {1} lines</source>
      <translation>打印输出：{0} / {1} 行</translation>
    </message>
    <message>
      <source>Prints a value or a message from each thread, or a tile's elements from the first thread of the named warp.</source>
      <translation>从每个线程打印一个值或一条消息，或从指定 warp 的第一个线程打印分块的元素。</translation>
    </message>
    <message>
      <source>Problems</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Progress of the run</source>
      <translation>运行进度</translation>
    </message>
    <message>
      <source>Progress of the search</source>
      <translation>搜索进度</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Put It Back</source>
      <translation>还原</translation>
    </message>
    <message>
      <source>Put It Beside Another Layout, or Copy It as Code</source>
      <translation>与另一个布局并排，或复制为代码</translation>
    </message>
    <message>
      <source>Puts CUDA C before the kernel, as `prelude=` of `Kernel` does.</source>
      <translation>把 CUDA C 代码放在内核之前，与 `Kernel` 的 `prelude=` 相同。</translation>
    </message>
    <message>
      <source>Puts a barrier between accesses that conflict.</source>
      <translation>在相互冲突的访问之间放置屏障。</translation>
    </message>
    <message>
      <source>Puts this build's worker in ~/%1 on the host</source>
      <translation>把本次构建的工作进程放到主机的 ~/%1 中</translation>
    </message>
    <message>
      <source>Python</source>
      <translation>Python</translation>
    </message>
    <message>
      <source>Python (*.py)</source>
      <translation>Python (*.py)</translation>
    </message>
    <message>
      <source>Python ended with status {0}: {1}</source>
      <translation>Python 以状态 {0} 结束：{1}</translation>
    </message>
    <message>
      <source>Python files (*.py);;All files (*)</source>
      <translation>Python 文件 (*.py);;所有文件 (*)</translation>
    </message>
    <message>
      <source>Question</source>
      <translation>提问</translation>
    </message>
    <message>
      <source>RMS norm</source>
      <translation>RMS 归一化</translation>
    </message>
    <message>
      <source>Race</source>
      <translation>竞争</translation>
    </message>
    <message>
      <source>Raises a warpgroup's registers, once others have given enough up.</source>
      <translation>在其他 warpgroup 让出足够的寄存器后，提高本 warpgroup 的寄存器数。</translation>
    </message>
    <message>
      <source>Raises an element or a tile atomically.</source>
      <translation>对元素或分块做原子取最大。</translation>
    </message>
    <message>
      <source>Raises or lowers the registers of each thread of these warpgroups, by `setmaxnreg`.</source>
      <translation>通过 `setmaxnreg` 增加或减少这些 warpgroup 中每个线程的寄存器。</translation>
    </message>
    <message>
      <source>Reached from line %1 of this file</source>
      <translation>由本文件第 %1 行到达</translation>
    </message>
    <message>
      <source>Read without %1.</source>
      <translation>读取时缺少 %1。</translation>
    </message>
    <message>
      <source>Reads a value's bits as another dtype of the same width.</source>
      <translation>把一个值的各位按同宽度的另一数据类型读取。</translation>
    </message>
    <message>
      <source>Reads an element that other blocks change.</source>
      <translation>读取会被其他线程块修改的元素。</translation>
    </message>
    <message>
      <source>Reads an element, as indexing does.</source>
      <translation>读取一个元素，与索引相同。</translation>
    </message>
    <message>
      <source>Reconnect</source>
      <translation>重新连接</translation>
    </message>
    <message>
      <source>Recording block {0}: {1} instructions so far</source>
      <translation>正在记录线程块 {0}：已有 {1} 条指令</translation>
    </message>
    <message>
      <source>Recording the block…</source>
      <translation>正在记录线程块…</translation>
    </message>
    <message>
      <source>Reduces along an axis by the named operation.</source>
      <translation>用指定的运算沿一个轴归约。</translation>
    </message>
    <message>
      <source>Reference</source>
      <translation>参考实现</translation>
    </message>
    <message>
      <source>Registers</source>
      <translation>寄存器</translation>
    </message>
    <message>
      <source>Registers of the thread</source>
      <translation>线程的寄存器</translation>
    </message>
    <message>
      <source>Registers of thread %1</source>
      <translation>线程 %1 的寄存器</translation>
    </message>
    <message>
      <source>Regular expression</source>
      <translation>正则表达式</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove line {0}</source>
      <translation>删除第 {0} 行</translation>
    </message>
    <message>
      <source>Remove the Watch</source>
      <translation>删除监视</translation>
    </message>
    <message>
      <source>Repeat the code for each choice, or use one buffer with an axis for the choice.</source>
      <translation>请为每种选择重复这段代码，或使用一个缓冲区，并用一个轴表示选择。</translation>
    </message>
    <message>
      <source>Repeated indices would race</source>
      <translation>重复的索引会造成数据竞争</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Replace All</source>
      <translation>全部替换</translation>
    </message>
    <message>
      <source>Replace Files</source>
      <translation>替换文件</translation>
    </message>
    <message>
      <source>Replace with</source>
      <translation>替换为</translation>
    </message>
    <message>
      <source>Replaying</source>
      <translation>正在重放</translation>
    </message>
    <message>
      <source>Reset Zoom</source>
      <translation>重置缩放</translation>
    </message>
    <message>
      <source>Reset the Arrangement</source>
      <translation>重置面板排列</translation>
    </message>
    <message>
      <source>Resident blocks on a multiprocessor: {0}, limited by {1}. Waves: {2}.</source>
      <translation>每个多处理器上驻留的线程块：{0}，受限于{1}。波数：{2}。</translation>
    </message>
    <message>
      <source>Resources</source>
      <translation>资源</translation>
    </message>
    <message>
      <source>Resources of the kernel</source>
      <translation>内核的资源</translation>
    </message>
    <message>
      <source>Result of the run</source>
      <translation>运行结果</translation>
    </message>
    <message>
      <source>Results</source>
      <translation>结果</translation>
    </message>
    <message>
      <source>Right</source>
      <translation>正确</translation>
    </message>
    <message>
      <source>Right layout</source>
      <translation>右侧布局</translation>
    </message>
    <message>
      <source>Roofline</source>
      <translation>屋顶线</translation>
    </message>
    <message>
      <source>Round the row lengths up to multiples of {0}</source>
      <translation>把行长度向上取整到 {0} 的倍数</translation>
    </message>
    <message>
      <source>Rounding could turn a step on line {2} either way, which affects {0} of the values of `{1}`.</source>
      <translation>舍入可能使第 {2} 行的某一步偏向任何一边，这影响了 `{1}` 的 {0} 个值。</translation>
    </message>
    <message>
      <source>Rounds `a` up to a multiple of `b`.</source>
      <translation>把 `a` 向上取整到 `b` 的倍数。</translation>
    </message>
    <message>
      <source>Rounds down.</source>
      <translation>向下取整。</translation>
    </message>
    <message>
      <source>Rounds to the nearest whole number, and a half to the even one.</source>
      <translation>舍入到最近的整数，恰为一半时取偶数。</translation>
    </message>
    <message>
      <source>Rounds to the nearest whole number.</source>
      <translation>舍入到最近的整数。</translation>
    </message>
    <message>
      <source>Rounds towards zero.</source>
      <translation>向零取整。</translation>
    </message>
    <message>
      <source>Rounds up.</source>
      <translation>向上取整。</translation>
    </message>
    <message>
      <source>Rule %1: off. %2</source>
      <translation>规则 %1：已关闭。%2</translation>
    </message>
    <message>
      <source>Rule %1: on. %2</source>
      <translation>规则 %1：已开启。%2</translation>
    </message>
    <message>
      <source>Run</source>
      <translation>运行</translation>
    </message>
    <message>
      <source>Run It in Python</source>
      <translation>在 Python 中运行</translation>
    </message>
    <message>
      <source>Run Python and Compare</source>
      <translation>运行 Python 并比较</translation>
    </message>
    <message>
      <source>Run This Program</source>
      <translation>运行此程序</translation>
    </message>
    <message>
      <source>Run Until</source>
      <translation>运行直到</translation>
    </message>
    <message>
      <source>Run a Python Function to Compare With…</source>
      <translation>运行 Python 函数以作比较…</translation>
    </message>
    <message>
      <source>Run a kernel with a planted race, go to the moment, and step backwards from it.</source>
      <translation>运行一个故意埋有竞争的内核，转到发生的那一刻，再从那里反向单步调试。</translation>
    </message>
    <message>
      <source>Run again to see its worth.</source>
      <translation>再次运行可以看出它的收益。</translation>
    </message>
    <message>
      <source>Run it to see what the rule prevents.</source>
      <translation>运行一下，看看此规则防止了什么。</translation>
    </message>
    <message>
      <source>Run on Save</source>
      <translation>保存时运行</translation>
    </message>
    <message>
      <source>Run the current compile on a GPU to compare times.</source>
      <translation>在 GPU 上运行当前编译结果，即可比较耗时。</translation>
    </message>
    <message>
      <source>Run the kernel on the simulator to find its races, deadlocks and overruns.</source>
      <translation>在模拟器上运行内核，以查找竞争、死锁和越界。</translation>
    </message>
    <message>
      <source>Run the kernel to see whether it matches the source, and how fast it is.</source>
      <translation>运行内核，查看它是否与源代码一致，以及速度如何。</translation>
    </message>
    <message>
      <source>Run until a NaN, a write or a condition</source>
      <translation>运行直到出现 NaN、某次写入或某个条件</translation>
    </message>
    <message>
      <source>Run with the Next Seed</source>
      <translation>用下一个种子运行</translation>
    </message>
    <message>
      <source>Running `{0}`</source>
      <translation>正在运行 `{0}`</translation>
    </message>
    <message>
      <source>Running on the GPU</source>
      <translation>正在 GPU 上运行</translation>
    </message>
    <message>
      <source>Running the blocks that come first</source>
      <translation>正在运行排在前面的线程块</translation>
    </message>
    <message>
      <source>Running the reference</source>
      <translation>正在运行参考实现</translation>
    </message>
    <message>
      <source>Running the row's probe…</source>
      <translation>正在运行此条目的探测程序…</translation>
    </message>
    <message>
      <source>Running through `{0}`</source>
      <translation>正在通过 `{0}` 运行</translation>
    </message>
    <message>
      <source>Runs blocks in tile groups of this many grid rows, so that neighbours share the L2 cache.</source>
      <translation>按每组这么多网格行来分配线程块，使相邻的块共享 L2 缓存。</translation>
    </message>
    <message>
      <source>Runs in order, as `range` does in a kernel.</source>
      <translation>按顺序执行，与内核中的 `range` 相同。</translation>
    </message>
    <message>
      <source>Runs in order, unrolled.</source>
      <translation>按顺序执行，并展开。</translation>
    </message>
    <message>
      <source>Runs in order, with the loads of up to `num_stages` iterations in flight.</source>
      <translation>按顺序执行，最多有 `num_stages` 次迭代的加载同时进行。</translation>
    </message>
    <message>
      <source>Runs its body on these warpgroups alone, beside the other roles.</source>
      <translation>只在这些 warpgroup 上运行其主体，与其他角色并行。</translation>
    </message>
    <message>
      <source>Runs on %1.</source>
      <translation>可在 %1 上运行。</translation>
    </message>
    <message>
      <source>Runs on a GPU, with it and without, would show its worth.</source>
      <translation>在 GPU 上分别开启和关闭它运行，可以看出它的收益。</translation>
    </message>
    <message>
      <source>Runs the instruction on the GPU, and checks every value against these layouts</source>
      <translation>在 GPU 上运行此指令，并对照这些布局检查每个值</translation>
    </message>
    <message>
      <source>Runs unrolled in each thread.</source>
      <translation>在每个线程中展开执行。</translation>
    </message>
    <message>
      <source>S&amp;top Debugging</source>
      <translation>停止调试(&amp;T)</translation>
    </message>
    <message>
      <source>Save &amp;As…</source>
      <translation>另存为(&amp;A)…</translation>
    </message>
    <message>
      <source>Save As</source>
      <translation>另存为</translation>
    </message>
    <message>
      <source>Save a Panel as SVG or PNG</source>
      <translation>将面板保存为 SVG 或 PNG</translation>
    </message>
    <message>
      <source>Save as %1…</source>
      <translation>另存为 %1…</translation>
    </message>
    <message>
      <source>Save for Perfetto</source>
      <translation>保存为 Perfetto 格式</translation>
    </message>
    <message>
      <source>Save the Picture</source>
      <translation>保存图片</translation>
    </message>
    <message>
      <source>Save the Results as .npy Files…</source>
      <translation>将结果保存为 .npy 文件…</translation>
    </message>
    <message>
      <source>Save the changes to %1?</source>
      <translation>是否保存对 %1 的更改？</translation>
    </message>
    <message>
      <source>Save the source</source>
      <translation>保存源代码</translation>
    </message>
    <message>
      <source>Saved hosts</source>
      <translation>已保存的主机</translation>
    </message>
    <message>
      <source>Scales for blocks of {0} are {1}, or integers that pack them, but `{2}` is {3}.</source>
      <translation>块大小为 {0} 时，缩放因子是 {1} 或打包它们的整数，但 `{2}` 是 {3}。</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>Search for the parameters that are fastest on the GPU</source>
      <translation>搜索在 GPU 上最快的参数</translation>
    </message>
    <message>
      <source>Search the opcodes</source>
      <translation>搜索操作码</translation>
    </message>
    <message>
      <source>Search, such as sparse e4m3</source>
      <translation>搜索，例如 sparse e4m3</translation>
    </message>
    <message>
      <source>Sectors</source>
      <translation>扇区</translation>
    </message>
    <message>
      <source>See what TileLang itself makes of this kernel</source>
      <translation>看看 TileLang 自己如何编译这个内核</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>种子</translation>
    </message>
    <message>
      <source>Seed %1</source>
      <translation>种子 %1</translation>
    </message>
    <message>
      <source>Seed of the random inputs:</source>
      <translation>随机输入的种子：</translation>
    </message>
    <message>
      <source>Seed of the shuffle</source>
      <translation>随机顺序的种子</translation>
    </message>
    <message>
      <source>Select &amp;All</source>
      <translation>全选(&amp;A)</translation>
    </message>
    <message>
      <source>Set `{0}` to {1}</source>
      <translation>把 `{0}` 设为 {1}</translation>
    </message>
    <message>
      <source>Set `{0}` to {1}, if it is only a tile's size</source>
      <translation>若 `{0}` 只是分块的大小，将它设为 {1}</translation>
    </message>
    <message>
      <source>Set a Tolerance…</source>
      <translation>设置容差…</translation>
    </message>
    <message>
      <source>Set {0} to {1}</source>
      <translation>把 {0} 设为 {1}</translation>
    </message>
    <message>
      <source>Sets bits of an element or a tile atomically.</source>
      <translation>以原子方式置位元素或分块。</translation>
    </message>
    <message>
      <source>Sets every element to the value.</source>
      <translation>把每个元素设为该值。</translation>
    </message>
    <message>
      <source>Sets every element to zero.</source>
      <translation>把每个元素置零。</translation>
    </message>
    <message>
      <source>Sets what a read outside each of these buffers gives, in place of zero.</source>
      <translation>设置越界读取这些缓冲区时得到的值，以代替零。</translation>
    </message>
    <message>
      <source>Several threads add to one element with `+=`, so terms are lost, and no barrier can help.</source>
      <translation>多个线程用 `+=` 累加到同一个元素，因此有些项会丢失，屏障对此无济于事。</translation>
    </message>
    <message>
      <source>Share as a &amp;Web Page…</source>
      <translation>分享为网页(&amp;W)…</translation>
    </message>
    <message>
      <source>Share as a Web Page</source>
      <translation>分享为网页</translation>
    </message>
    <message>
      <source>Shared</source>
      <translation>共享内存</translation>
    </message>
    <message>
      <source>Shared buffer</source>
      <translation>共享缓冲区</translation>
    </message>
    <message>
      <source>Shared memory</source>
      <translation>共享内存</translation>
    </message>
    <message>
      <source>Shared memory has no room for all of `{0}`, so it passes in {1} rounds of {2} bytes, with two barriers each.</source>
      <translation>共享内存容不下整个 `{0}`，因此分 {1} 轮传递，每轮 {2} 字节、两个屏障。</translation>
    </message>
    <message>
      <source>Shares a long sum among blocks where the grid is small.</source>
      <translation>网格较小时，把很长的求和分给多个线程块。</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>显示</translation>
    </message>
    <message>
      <source>Show %1</source>
      <translation>显示 %1</translation>
    </message>
    <message>
      <source>Show Files Without Kernels</source>
      <translation>显示不含内核的文件</translation>
    </message>
    <message>
      <source>Show Me</source>
      <translation>看答案</translation>
    </message>
    <message>
      <source>Show in the Atlas</source>
      <translation>在图鉴中显示</translation>
    </message>
    <message>
      <source>Show or Hide the &amp;Welcome Page</source>
      <translation>显示或隐藏欢迎页(&amp;W)</translation>
    </message>
    <message>
      <source>Show the Row That It Takes</source>
      <translation>显示实际选用的条目</translation>
    </message>
    <message>
      <source>Show the Row's Instruction in the Atlas</source>
      <translation>在图鉴中显示此行的指令</translation>
    </message>
    <message>
      <source>Show the Signature</source>
      <translation>显示函数签名</translation>
    </message>
    <message>
      <source>Show the Step's Answer</source>
      <translation>显示这一步的答案</translation>
    </message>
    <message>
      <source>Show the Step's Instruction in the Atlas</source>
      <translation>在图鉴中显示此步骤的指令</translation>
    </message>
    <message>
      <source>Show the moment</source>
      <translation>显示那一刻</translation>
    </message>
    <message>
      <source>Show the moment in the debugger</source>
      <translation>在调试器中显示那一刻</translation>
    </message>
    <message>
      <source>Show the whole block</source>
      <translation>显示整个线程块</translation>
    </message>
    <message>
      <source>Show the whole tensor</source>
      <translation>显示整个张量</translation>
    </message>
    <message>
      <source>Shrink</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>Shrink the Failure</source>
      <translation>缩小失败用例</translation>
    </message>
    <message>
      <source>Side by Side</source>
      <translation>并排对比</translation>
    </message>
    <message>
      <source>Signed arithmetic wraps</source>
      <translation>有符号运算发生回绕</translation>
    </message>
    <message>
      <source>Signed arithmetic wraps here, and the value reaches an index or a condition on line {0}. Cast an operand to a wider dtype first.</source>
      <translation>有符号运算在这里回绕，且该值传到了第 {0} 行的索引或条件。请先把一个操作数转换为更宽的数据类型。</translation>
    </message>
    <message>
      <source>Signed arithmetic wraps here, which changes {0} of the values of `{1}`. Cast an operand to a wider dtype first, or to an unsigned one if it is meant to wrap.</source>
      <translation>有符号运算在这里回绕，改变了 `{1}` 的 {0} 个值。请先把一个操作数转换为更宽的数据类型；如果本就想回绕，请转换为无符号类型。</translation>
    </message>
    <message>
      <source>Simulating</source>
      <translation>正在模拟</translation>
    </message>
    <message>
      <source>Simulating TileLang's code</source>
      <translation>正在模拟 TileLang 的代码</translation>
    </message>
    <message>
      <source>Simulating again, to look for races</source>
      <translation>正在再次模拟，以查找数据竞争</translation>
    </message>
    <message>
      <source>Simulator</source>
      <translation>模拟器</translation>
    </message>
    <message>
      <source>Since %1: %2</source>
      <translation>相比 %1：%2</translation>
    </message>
    <message>
      <source>Size</source>
      <translation>大小</translation>
    </message>
    <message>
      <source>Sizes</source>
      <translation>尺寸</translation>
    </message>
    <message>
      <source>Skip</source>
      <translation>跳过</translation>
    </message>
    <message>
      <source>Skips a mask in tiles where it hides nothing.</source>
      <translation>在掩码不遮蔽任何值的分块中跳过掩码。</translation>
    </message>
    <message>
      <source>Skips the rest of the kernel.</source>
      <translation>跳过内核的其余部分。</translation>
    </message>
    <message>
      <source>Softmax over rows of any width</source>
      <translation>任意行宽的 Softmax</translation>
    </message>
    <message>
      <source>Some results are never written</source>
      <translation>有些结果从未被写入</translation>
    </message>
    <message>
      <source>Source editor</source>
      <translation>源代码编辑器</translation>
    </message>
    <message>
      <source>Sparse metadata is held in integers of 8, 16 or 32 bits, but `{0}` is {1}.</source>
      <translation>稀疏元数据存放在 8、16 或 32 位整数中，但 `{0}` 是 {1}。</translation>
    </message>
    <message>
      <source>Speed</source>
      <translation>速度</translation>
    </message>
    <message>
      <source>Speed beside the first's, in the order of trial</source>
      <translation>相对于第一个候选的速度，按尝试顺序排列</translation>
    </message>
    <message>
      <source>Speed beside the start's, in the order of trial</source>
      <translation>相对于起点的速度，按尝试顺序排列</translation>
    </message>
    <message>
      <source>Speed of each candidate</source>
      <translation>各候选的速度</translation>
    </message>
    <message>
      <source>Spills</source>
      <translation>溢出</translation>
    </message>
    <message>
      <source>Split bytes are updated atomically</source>
      <translation>被拆分的字节以原子方式更新</translation>
    </message>
    <message>
      <source>Spread</source>
      <translation>波动</translation>
    </message>
    <message>
      <source>Spreads independent iterations over the block's threads.</source>
      <translation>把相互独立的迭代分给线程块的各线程。</translation>
    </message>
    <message>
      <source>Spreads the rows of a shared tile over the banks.</source>
      <translation>把共享分块的各行分散到各个 bank。</translation>
    </message>
    <message>
      <source>Stage %1</source>
      <translation>第 %1 级</translation>
    </message>
    <message>
      <source>Stage of the pipeline</source>
      <translation>流水线的级</translation>
    </message>
    <message>
      <source>Stale: this is the last version that compiled.</source>
      <translation>已过时：这是最近一次通过编译的版本。</translation>
    </message>
    <message>
      <source>Start the step again</source>
      <translation>重新开始这一步</translation>
    </message>
    <message>
      <source>Starting</source>
      <translation>正在启动</translation>
    </message>
    <message>
      <source>Starting the worker through `{0}`</source>
      <translation>正在通过 `{0}` 启动工作进程</translation>
    </message>
    <message>
      <source>Starts a copy to shared memory by `cp.async` and commits its group; `ptx_wait_group` waits for it.</source>
      <translation>用 `cp.async` 发起到共享内存的复制并提交其所在的组；用 `ptx_wait_group` 等待它。</translation>
    </message>
    <message>
      <source>Starts a multiply into tensor memory, which arrives once at `mbar` when it has ended.</source>
      <translation>发起一次写入张量内存的乘法，结束时到达 `mbar` 一次。</translation>
    </message>
    <message>
      <source>Starts a reducer at its operation's neutral value, or at `init`.</source>
      <translation>以运算的单位元或 `init` 初始化归约器。</translation>
    </message>
    <message>
      <source>Starts this thread's Philox generator at position `off` of the sequence `seq`.</source>
      <translation>从序列 `seq` 的位置 `off` 启动本线程的 Philox 生成器。</translation>
    </message>
    <message>
      <source>State that the indices are distinct</source>
      <translation>声明索引互不相同</translation>
    </message>
    <message>
      <source>Step of the access</source>
      <translation>访问的步骤</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Stop Running %1</source>
      <translation>停止运行 %1</translation>
    </message>
    <message>
      <source>Stop Tuning</source>
      <translation>停止调优</translation>
    </message>
    <message>
      <source>Stop at the first statement where the kernel departs from the source (Shift+F7)</source>
      <translation>停在内核首次偏离源代码的语句 (Shift+F7)</translation>
    </message>
    <message>
      <source>Stopped</source>
      <translation>已停止</translation>
    </message>
    <message>
      <source>Stops a checked run where the condition fails, and names the line and the thread.</source>
      <translation>条件不成立时停止带检查的运行，并指出所在的行和线程。</translation>
    </message>
    <message>
      <source>Stores a uint32 as the 32 bits that start at an element.</source>
      <translation>把一个 uint32 存为从某个元素开始的 32 位。</translation>
    </message>
    <message>
      <source>Stores results by TMA.</source>
      <translation>用 TMA 存储结果。</translation>
    </message>
    <message>
      <source>Subtracts two pairs, lane by lane.</source>
      <translation>两对数逐分量相减。</translation>
    </message>
    <message>
      <source>Such as `ssh box`, `srun --gres=gpu:1` or `kubectl exec -i pod --`. It is split into words, and nothing in it is expanded.</source>
      <translation>例如 `ssh box`、`srun --gres=gpu:1` 或 `kubectl exec -i pod --`。它只会被拆分成单词，不做任何展开。</translation>
    </message>
    <message>
      <source>Sum with `T.reduce_sum`</source>
      <translation>用 `T.reduce_sum` 求和</translation>
    </message>
    <message>
      <source>Summary</source>
      <translation>摘要</translation>
    </message>
    <message>
      <source>Sums along an axis, in the dtype of `out`; without `clear`, the old values are added once.</source>
      <translation>以 `out` 的数据类型沿一个轴求和；不带 `clear` 时，旧值只加一次。</translation>
    </message>
    <message>
      <source>Sums the absolute values along an axis.</source>
      <translation>沿一个轴对绝对值求和。</translation>
    </message>
    <message>
      <source>Switch it off to see its worth.</source>
      <translation>关闭它可以看出它的收益。</translation>
    </message>
    <message>
      <source>Switch it off to see the fault that it prevents.</source>
      <translation>关闭它可以看到它所防止的故障。</translation>
    </message>
    <message>
      <source>Switch it on and run again to see its worth.</source>
      <translation>开启它并再次运行，可以看出它的收益。</translation>
    </message>
    <message>
      <source>Switched off: %1</source>
      <translation>已关闭规则：%1</translation>
    </message>
    <message>
      <source>Swizzle</source>
      <translation>Swizzle</translation>
    </message>
    <message>
      <source>Swizzle mode</source>
      <translation>Swizzle 模式</translation>
    </message>
    <message>
      <source>Swizzles and Descriptor</source>
      <translation>Swizzle 与描述符</translation>
    </message>
    <message>
      <source>T.Fragment or T.Layout</source>
      <translation>T.Fragment 或 T.Layout</translation>
    </message>
    <message>
      <source>T.{0} is done by all threads together, but here it stands in a parallel loop or under a condition that differs between threads. Move it out.</source>
      <translation>T.{0} 由所有线程共同完成，但这里它位于并行循环中，或位于因线程而异的条件之下。请把它移出来。</translation>
    </message>
    <message>
      <source>TMA</source>
      <translation>TMA</translation>
    </message>
    <message>
      <source>TMA adds the tile to `{0}` atomically.</source>
      <translation>TMA 以原子方式把分块加到 `{0}` 上。</translation>
    </message>
    <message>
      <source>TMA and the tensor cores see a thread's write only after a fence.proxy.async between the two.</source>
      <translation>只有两者之间有 fence.proxy.async，TMA 和张量核心才能看到线程的写入。</translation>
    </message>
    <message>
      <source>TMA and wgmma see a thread's write only after that thread's fence.proxy.async, which must come before the barrier.</source>
      <translation>TMA 和 wgmma 只有在线程执行 fence.proxy.async 之后才能看到它的写入，而该栅栏必须位于屏障之前。</translation>
    </message>
    <message>
      <source>TMA can overwrite what a thread is still reading, unless that thread's fence.proxy.async comes between its read and the barrier.</source>
      <translation>除非线程在读取与屏障之间执行 fence.proxy.async，否则 TMA 可能覆盖它仍在读取的内容。</translation>
    </message>
    <message>
      <source>Take this folder off the list</source>
      <translation>从列表中移除这个文件夹</translation>
    </message>
    <message>
      <source>Takes `pass_configs` within a kernel. Only fast math is acted on.</source>
      <translation>在内核中接受 `pass_configs`。只有快速数学选项会生效。</translation>
    </message>
    <message>
      <source>Takes inclusive running sums along an axis, in place unless `dst` is given.</source>
      <translation>沿一个轴求包含自身的前缀和；未给出 `dst` 时就地进行。</translation>
    </message>
    <message>
      <source>Takes running maxima along an axis.</source>
      <translation>沿一个轴求累计最大值。</translation>
    </message>
    <message>
      <source>Takes the largest absolute value along an axis.</source>
      <translation>沿一个轴取最大的绝对值。</translation>
    </message>
    <message>
      <source>Takes the largest value along an axis. A NaN is ignored, unless `nan_propagate` is set.</source>
      <translation>沿一个轴取最大值。除非设置了 `nan_propagate`，否则忽略 NaN。</translation>
    </message>
    <message>
      <source>Takes the smallest value along an axis.</source>
      <translation>沿一个轴取最小值。</translation>
    </message>
    <message>
      <source>Takes the tiles in an order that suits L2 and evens out the work.</source>
      <translation>按有利于 L2 且能均衡工作量的顺序处理分块。</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Tells whether all the conditions hold.</source>
      <translation>判断是否所有条件都成立。</translation>
    </message>
    <message>
      <source>Tells whether any condition holds.</source>
      <translation>判断是否有任一条件成立。</translation>
    </message>
    <message>
      <source>Tells whether any element is not zero.</source>
      <translation>判断是否有非零元素。</translation>
    </message>
    <message>
      <source>Tells whether no element is zero.</source>
      <translation>判断是否所有元素都非零。</translation>
    </message>
    <message>
      <source>Tells whether the condition fails.</source>
      <translation>判断条件是否不成立。</translation>
    </message>
    <message>
      <source>Tells whether the value is a NaN.</source>
      <translation>判断值是否为 NaN。</translation>
    </message>
    <message>
      <source>Tells whether the value is an infinity.</source>
      <translation>判断值是否为无穷大。</translation>
    </message>
    <message>
      <source>Tells whether the value is neither a NaN nor an infinity.</source>
      <translation>判断值是否既非 NaN 也非无穷大。</translation>
    </message>
    <message>
      <source>Tensor</source>
      <translation>张量</translation>
    </message>
    <message>
      <source>Tensor map: the arguments of `cuTensorMapEncodeTiled`</source>
      <translation>张量映射：`cuTensorMapEncodeTiled` 的参数</translation>
    </message>
    <message>
      <source>Tensor memory is allocated in powers of two from 32 columns, and up to 512 in all, so {0} cannot have {1}.</source>
      <translation>张量内存按 2 的幂分配，至少 32 列，总共至多 512 列，所以{0}不能得到 {1} 列。</translation>
    </message>
    <message>
      <source>Tensor memory is used by {0} before it is allocated, or after it is released.</source>
      <translation>{0} 在张量内存分配之前或释放之后使用了它。</translation>
    </message>
    <message>
      <source>Tensors</source>
      <translation>张量</translation>
    </message>
    <message>
      <source>Test</source>
      <translation>测试</translation>
    </message>
    <message>
      <source>That fix was for lines that you have changed since, so it was not applied. The problems are now up to date.</source>
      <translation>该修复针对的行已被你改动，因此没有应用。问题列表现已更新。</translation>
    </message>
    <message>
      <source>That is %1 times as fast as the pinned version's %2.</source>
      <translation>速度是固定版本（%2）的 %1 倍。</translation>
    </message>
    <message>
      <source>That is %1 times as fast as the start.</source>
      <translation>速度是起点的 %1 倍。</translation>
    </message>
    <message>
      <source>That is %1 times as slow as the pinned version's %2.</source>
      <translation>耗时是固定版本（%2）的 %1 倍。</translation>
    </message>
    <message>
      <source>That is an element of `{0}`. Choose `{1}` at the top of the Layout panel.</source>
      <translation>那是 `{0}` 的元素。请在“布局”面板顶部选择 `{1}`。</translation>
    </message>
    <message>
      <source>That is an element of another buffer. Choose the one that the question names.</source>
      <translation>那是另一个缓冲区的元素。请选择问题中提到的那个。</translation>
    </message>
    <message>
      <source>That is for whole tiles. Where a condition cuts one, the threads store it.</source>
      <translation>这只适用于完整的分块。被条件截断的分块由线程存储。</translation>
    </message>
    <message>
      <source>That is not the number. Try again, or press Show Me.</source>
      <translation>不是这个数。再试一次，或点“看答案”。</translation>
    </message>
    <message>
      <source>That is over {0} combinations. Give fewer values.</source>
      <translation>组合超过 {0} 个。请少给一些值。</translation>
    </message>
    <message>
      <source>That was the last step.</source>
      <translation>这是最后一步。</translation>
    </message>
    <message>
      <source>The &amp;History of an Element…</source>
      <translation>某个元素的来历(&amp;H)…</translation>
    </message>
    <message>
      <source>The 32 bits that start at an element, as a uint32; 0 where `pred` fails.</source>
      <translation>从某个元素开始的 32 位，作为 uint32；`pred` 不成立时为 0。</translation>
    </message>
    <message>
      <source>The Chinese text of the built-in lessons is model-translated.</source>
      <translation>内置课程的中文由模型翻译。</translation>
    </message>
    <message>
      <source>The File of the Function</source>
      <translation>函数所在的文件</translation>
    </message>
    <message>
      <source>The First &amp;NaN</source>
      <translation>第一个 NaN(&amp;N)</translation>
    </message>
    <message>
      <source>The First Infinity</source>
      <translation>第一个无穷大</translation>
    </message>
    <message>
      <source>The GPU disagrees with the catalogue on `{0}`, in {1} of {2} values. The first, [{3}, {4}], is {5} and should be {6}. Please report this.</source>
      <translation>对于 `{0}`，GPU 与指令目录在 {2} 个值中有 {1} 个不一致。第一个是 [{3}, {4}]，实为 {5}，应为 {6}。请报告此问题。</translation>
    </message>
    <message>
      <source>The GPU has too few registers for {0} threads of this kernel. Use fewer threads or smaller tiles.</source>
      <translation>GPU 的寄存器不够此内核的 {0} 个线程使用。请使用更少的线程或更小的分块。</translation>
    </message>
    <message>
      <source>The GPU has too little free memory. Use smaller sizes, or stop what else runs on it.</source>
      <translation>GPU 的空闲内存不足。请减小尺寸，或停止其上运行的其他程序。</translation>
    </message>
    <message>
      <source>The GPU stopped this kernel ({0}). Run it on the simulator to find the line.</source>
      <translation>GPU 停止了此内核（{0}）。请在模拟器上运行以找到出错的行。</translation>
    </message>
    <message>
      <source>The IR after each pass appears here when the next compile has printed it.</source>
      <translation>下一次编译打印出各遍之后的 IR 后，会显示在这里。</translation>
    </message>
    <message>
      <source>The NVIDIA driver offers no GPU ({0}). Check `nvidia-smi` and CUDA_VISIBLE_DEVICES.</source>
      <translation>NVIDIA 驱动没有提供 GPU（{0}）。请检查 `nvidia-smi` 和 CUDA_VISIBLE_DEVICES。</translation>
    </message>
    <message>
      <source>The PTX and launch of `{0}` were not kept: {1}</source>
      <translation>`{0}` 的 PTX 和启动配置没有保存：{1}</translation>
    </message>
    <message>
      <source>The PTX and launch were kept for %1.</source>
      <translation>已保存 %1 的 PTX 和启动配置。</translation>
    </message>
    <message>
      <source>The PTX ends where it needs {0}.</source>
      <translation>PTX 在需要{0}的地方结束了。</translation>
    </message>
    <message>
      <source>The PTX has more than {0} MiB. Compile fewer kernels into it.</source>
      <translation>PTX 超过 {0} MiB。请少编译几个内核进去。</translation>
    </message>
    <message>
      <source>The PTX has no register `%{0}`. Name one without its `%`, as in `r5`.</source>
      <translation>PTX 中没有寄存器 `%{0}`。写寄存器名时请去掉 `%`，例如 `r5`。</translation>
    </message>
    <message>
      <source>The PTX needs {0} here, and has `{1}`.</source>
      <translation>PTX 在此处需要{0}，而实际是 `{1}`。</translation>
    </message>
    <message>
      <source>The PTX was made from `%1`, which is shown read-only.</source>
      <translation>这段 PTX 由 `%1` 生成，后者以只读方式显示。</translation>
    </message>
    <message>
      <source>The Python that has your NumPy or PyTorch, on the host that runs the kernel:</source>
      <translation>在运行内核的主机上，装有你的 NumPy 或 PyTorch 的 Python：</translation>
    </message>
    <message>
      <source>The Python that has your TileLang</source>
      <translation>装有 TileLang 的 Python</translation>
    </message>
    <message>
      <source>The `forward_fn` of a fragment gives a thread and an index.</source>
      <translation>片段的 `forward_fn` 应返回一个线程和一个索引。</translation>
    </message>
    <message>
      <source>The `then` fields of this step do not solve it. The learner would be told: {0}</source>
      <translation>这一步的 `then` 字段解不了它。学习者会被告知：{0}</translation>
    </message>
    <message>
      <source>The `{0}` on line {1} comes too late.</source>
      <translation>第 {1} 行的 `{0}` 太晚。</translation>
    </message>
    <message>
      <source>The `{0}` on line {1} comes too soon.</source>
      <translation>第 {1} 行的 `{0}` 太早。</translation>
    </message>
    <message>
      <source>The absolute value.</source>
      <translation>绝对值。</translation>
    </message>
    <message>
      <source>The address of row {0} (row {1} of matrix {2}) comes from {3}.</source>
      <translation>第 {0} 行（矩阵 {2} 的第 {1} 行）的地址来自 {3}。</translation>
    </message>
    <message>
      <source>The address {0}, which {1} uses, is in no tensor or variable. Check the pointer, and the launch's arguments.</source>
      <translation>{1}使用的地址 {0} 不在任何张量或变量之中。请检查指针和启动配置的参数。</translation>
    </message>
    <message>
      <source>The angle of the point (x2, x1).</source>
      <translation>点 (x2, x1) 的辐角。</translation>
    </message>
    <message>
      <source>The angle with this cosine.</source>
      <translation>反余弦。</translation>
    </message>
    <message>
      <source>The angle with this sine.</source>
      <translation>反正弦。</translation>
    </message>
    <message>
      <source>The angle with this tangent.</source>
      <translation>反正切。</translation>
    </message>
    <message>
      <source>The annotation `{0}` of `{1}` is not supported. Leave it out.</source>
      <translation>不支持 `{1}` 的注解 `{0}`。请去掉它。</translation>
    </message>
    <message>
      <source>The answer</source>
      <translation>答案</translation>
    </message>
    <message>
      <source>The answer of `%1` could not be read.</source>
      <translation>无法读取 `%1` 的应答。</translation>
    </message>
    <message>
      <source>The argument `{0}` must be annotated as `T.Tensor(shape, dtype)`, or with a dtype.</source>
      <translation>参数 `{0}` 必须标注为 `T.Tensor(shape, dtype)` 或某个数据类型。</translation>
    </message>
    <message>
      <source>The argument `{0}` of `{1}` is not supported. Leave it out.</source>
      <translation>不支持 `{1}` 的参数 `{0}`。请去掉它。</translation>
    </message>
    <message>
      <source>The arguments of a kernel's factory are listed here, ready to change.</source>
      <translation>内核工厂函数的参数会列在这里，可直接修改。</translation>
    </message>
    <message>
      <source>The array to load:</source>
      <translation>要加载的数组：</translation>
    </message>
    <message>
      <source>The arrival of {0} at barrier {1} on line {2} can come early enough to count for the phase before. Let them wait for that phase first, or use another number.</source>
      <translation>{0}在第 {2} 行到达屏障 {1} 的时间可能过早，从而计入上一个阶段。请先让它们等待那个阶段，或换一个编号。</translation>
    </message>
    <message>
      <source>The attribute `{0}` cannot be deleted.</source>
      <translation>不能删除属性 `{0}`。</translation>
    </message>
    <message>
      <source>The attribute `{0}` of {1} cannot be assigned to.</source>
      <translation>不能给 {1} 的属性 `{0}` 赋值。</translation>
    </message>
    <message>
      <source>The attribute `{0}` of {1} does not exist, or is not supported.</source>
      <translation>{1} 的属性 `{0}` 不存在，或不受支持。</translation>
    </message>
    <message>
      <source>The axis that runs along a row in memory</source>
      <translation>内存中沿行方向的轴</translation>
    </message>
    <message>
      <source>The barrier `{0}` expects {1} bytes, and can count only {2}.</source>
      <translation>屏障 `{0}` 预期 {1} 字节，而它最多只能计到 {2}。</translation>
    </message>
    <message>
      <source>The barrier `{0}` holds {1} for ever: its phase {2} (parity {3}) has {4} of {5} arrivals, and no thread can complete it. {6}</source>
      <translation>屏障 `{0}` 会永远阻塞{1}：其阶段 {2}（奇偶性 {3}）已有 {4} / {5} 次到达，且没有线程能完成它。{6}</translation>
    </message>
    <message>
      <source>The barrier `{0}` is used by {1} before it is initialised, or after its memory was overwritten.</source>
      <translation>屏障 `{0}` 在初始化之前，或在其内存被覆盖之后，被{1} 使用。</translation>
    </message>
    <message>
      <source>The basis [{0}] lies outside the tile of {1}.</source>
      <translation>基 [{0}] 在 {1} 的分块之外。</translation>
    </message>
    <message>
      <source>The best so far is `%1`.</source>
      <translation>目前最佳的是 `%1`。</translation>
    </message>
    <message>
      <source>The bits that any lane has.</source>
      <translation>所有 lane 的按位或。</translation>
    </message>
    <message>
      <source>The bits that are XORed: 0 for no swizzle</source>
      <translation>参与异或的位数：0 表示没有 swizzle</translation>
    </message>
    <message>
      <source>The bits that both have.</source>
      <translation>按位与。</translation>
    </message>
    <message>
      <source>The bits that either has.</source>
      <translation>按位或。</translation>
    </message>
    <message>
      <source>The bits that every lane has.</source>
      <translation>所有 lane 的按位与。</translation>
    </message>
    <message>
      <source>The bits that exactly one has.</source>
      <translation>按位异或。</translation>
    </message>
    <message>
      <source>The block ends while the TMA copy that {0} issued on line {1} may still be using `{2}`, whose memory then goes to another block. Wait for the copy first.</source>
      <translation>线程块结束时，{0} 在第 {1} 行发出的 TMA 复制可能仍在使用 `{2}`，而这块内存随后会交给另一个线程块。请先等待复制完成。</translation>
    </message>
    <message>
      <source>The block ends without releasing its tensor memory, which the next block would wait for.</source>
      <translation>线程块结束时没有释放张量内存，下一个线程块会一直等待它。</translation>
    </message>
    <message>
      <source>The block has ended.</source>
      <translation>线程块已结束。</translation>
    </message>
    <message>
      <source>The block of rank {0} can end before {1} has arrived on its barrier on line {2}, and its memory then goes to another block. Let it wait for that phase, or end with a cluster barrier.</source>
      <translation>簇内序号为 {0} 的线程块可能在 {1} 于第 {2} 行到达其屏障之前结束，其内存随后会分给别的线程块。请让它等待该阶段，或以簇屏障结尾。</translation>
    </message>
    <message>
      <source>The block of rank {0} can end before {1} has used its shared memory on line {2}. End with a cluster barrier.</source>
      <translation>序号为 {0} 的线程块可能在{1}于第 {2} 行使用其共享内存之前就结束。请在末尾加一个簇屏障。</translation>
    </message>
    <message>
      <source>The block's last warp has only {0} lanes, and TileLang also combines those that it lacks. Launch a multiple of 32 threads.</source>
      <translation>线程块的最后一个 warp 只有 {0} 个 lane，而 TileLang 还会合并它缺少的那些。请启动 32 的倍数个线程。</translation>
    </message>
    <message>
      <source>The block's {0} threads make warpgroups 0 to {1}. Name one of those, or launch more threads.</source>
      <translation>线程块的 {0} 个线程组成 warpgroup 0 到 {1}。请指定其中之一，或启动更多线程。</translation>
    </message>
    <message>
      <source>The blocks move {0} of `{1}` through L2, each byte {2} times. Larger tiles move less.</source>
      <translation>各线程块经 L2 搬运 `{1}` 共 {0}，每个字节 {2} 次。分块越大，搬运越少。</translation>
    </message>
    <message>
      <source>The blocks of a cluster that reach one another may have {0} threads in all, and these have {1}. Use fewer threads, or a smaller cluster.</source>
      <translation>簇中相互访问的线程块合计最多可有 {0} 个线程，而这里有 {1} 个。请减少线程，或缩小簇。</translation>
    </message>
    <message>
      <source>The blocks that ran are the first {0}, and not a sample, since {1}.</source>
      <translation>运行的是前 {0} 个线程块，而不是抽样，因为{1}。</translation>
    </message>
    <message>
      <source>The bound is what rounding can explain at that element, derived from the dtypes and the operations that made it.</source>
      <translation>上界是该元素处舍入所能解释的误差，由数据类型和产生它的运算推导而来。</translation>
    </message>
    <message>
      <source>The branch has {0} targets, but {1} takes number {2}.</source>
      <translation>该分支有 {0} 个目标，而{1}选择了第 {2} 个。</translation>
    </message>
    <message>
      <source>The budget of {0} registers holds {1} for ever: each thread has {2}, and the other warpgroups have given up {3}. Ask for fewer, or let them give up more first.</source>
      <translation>{0} 个寄存器的预算会永远阻塞 {1}：每个线程现有 {2} 个，而其他 warpgroup 让出了 {3} 个。请少请求一些，或让它们先让出更多。</translation>
    </message>
    <message>
      <source>The buffer and its byte, such as C[12]:</source>
      <translation>缓冲区及其字节，如 C[12]：</translation>
    </message>
    <message>
      <source>The bytes here are not {0}. Save the file as UTF-8, or declare its encoding on the first line: `# coding: latin-1`.</source>
      <translation>这里的字节不是 {0}。请把文件保存为 UTF-8，或在第一行声明其编码：`# coding: latin-1`。</translation>
    </message>
    <message>
      <source>The cause is {0} on line {1}.</source>
      <translation>原因是第 {1} 行的{0}。</translation>
    </message>
    <message>
      <source>The character {0} cannot stand outside a string or a comment. Remove it, or type its ASCII form.</source>
      <translation>字符 {0} 不能出现在字符串或注释之外。请删除它，或输入它的 ASCII 形式。</translation>
    </message>
    <message>
      <source>The choice of which thread runs which iteration on line {2} decides {0} of the values of `{1}`.</source>
      <translation>`{1}` 有 {0} 个值取决于第 {2} 行的各次迭代由哪个线程执行。</translation>
    </message>
    <message>
      <source>The chunk under the mouse</source>
      <translation>鼠标所指的小块</translation>
    </message>
    <message>
      <source>The cluster has {0} blocks, but the address of {1} is in rank {2}.</source>
      <translation>簇有 {0} 个线程块，而{1}的地址位于序号 {2}。</translation>
    </message>
    <message>
      <source>The cluster has {0} blocks, but the mask of {1} names rank {2}.</source>
      <translation>簇有 {0} 个线程块，而{1}的掩码指定了序号 {2}。</translation>
    </message>
    <message>
      <source>The cluster's barrier</source>
      <translation>簇屏障</translation>
    </message>
    <message>
      <source>The code appears here once the kernel compiles.</source>
      <translation>内核通过编译后，代码会显示在这里。</translation>
    </message>
    <message>
      <source>The colours repeat.</source>
      <translation>颜色会循环重复。</translation>
    </message>
    <message>
      <source>The columns of %1</source>
      <translation>%1 的各列</translation>
    </message>
    <message>
      <source>The condition itself.</source>
      <translation>条件本身。</translation>
    </message>
    <message>
      <source>The condition, such as k == 3 and acc[0, 0] &gt; 1:</source>
      <translation>条件，如 k == 3 and acc[0, 0] &gt; 1：</translation>
    </message>
    <message>
      <source>The coordinates of the element with this row-major number.</source>
      <translation>具有此行主序编号的元素的坐标。</translation>
    </message>
    <message>
      <source>The copy of {0} names no tensor map of {1} axes. Give the kernel a `tensor_map` there.</source>
      <translation>{0}的复制没有指定 {1} 个轴的张量映射。请在该处给内核一个 `tensor_map`。</translation>
    </message>
    <message>
      <source>The cosine.</source>
      <translation>余弦。</translation>
    </message>
    <message>
      <source>The current compile takes %1× the pinned time, but on another GPU.</source>
      <translation>当前编译结果的耗时是固定版本的 %1 倍，但两者运行在不同的 GPU 上。</translation>
    </message>
    <message>
      <source>The current compile takes %1× the pinned time.</source>
      <translation>当前编译结果的耗时是固定版本的 %1 倍。</translation>
    </message>
    <message>
      <source>The debugger follows up to {0} warps, and this cluster has {1}. Use a smaller cluster, or run it.</source>
      <translation>调试器最多跟踪 {0} 个 warp，而这个簇有 {1} 个。请使用更小的簇，或直接运行。</translation>
    </message>
    <message>
      <source>The distance of (x1, x2) from the origin.</source>
      <translation>点 (x1, x2) 到原点的距离。</translation>
    </message>
    <message>
      <source>The driver cannot load this PTX ({0}). Check it with `ptxas`, and that the driver is as new as its `.version`.</source>
      <translation>驱动无法加载这段 PTX（{0}）。请用 `ptxas` 检查它，并确认驱动不旧于它的 `.version`。</translation>
    </message>
    <message>
      <source>The driver is older than NVRTC, and cannot read its PTX. Update the driver, or choose the GPU's own target.</source>
      <translation>驱动比 NVRTC 旧，无法读取它生成的 PTX。请更新驱动，或选择该 GPU 自身的目标。</translation>
    </message>
    <message>
      <source>The driver refused `{0}` ({1}).</source>
      <translation>驱动拒绝了 `{0}`（{1}）。</translation>
    </message>
    <message>
      <source>The dtype's largest finite value.</source>
      <translation>该数据类型的最大有限值。</translation>
    </message>
    <message>
      <source>The dtype's lowest finite value.</source>
      <translation>该数据类型的最小有限值。</translation>
    </message>
    <message>
      <source>The element under the pointer</source>
      <translation>指针所指的元素</translation>
    </message>
    <message>
      <source>The element, such as C[3, 5]:</source>
      <translation>元素，如 C[3, 5]：</translation>
    </message>
    <message>
      <source>The embedded C includes CUDA's headers, which were not found. Install a CUDA toolkit, or `pip install nvidia-cuda-runtime`, or set CUDA_HOME.</source>
      <translation>内嵌的 C 代码包含了 CUDA 头文件，但未找到这些头文件。请安装 CUDA 工具包，或运行 `pip install nvidia-cuda-runtime`，或设置 CUDA_HOME。</translation>
    </message>
    <message>
      <source>The embedded C is not checked from here on, since clang knows only part of CUDA's headers: {0}. NVRTC reads it before a run on a GPU.</source>
      <translation>clang 只认识部分 CUDA 头文件，因此从这里起未检查内嵌的 C 代码：{0}。在 GPU 上运行之前，NVRTC 会读取它。</translation>
    </message>
    <message>
      <source>The embedded C is not checked, since `warpglass-clang` is missing. NVRTC reads it before a run on a GPU.</source>
      <translation>缺少 `warpglass-clang`，因此未检查内嵌的 C 代码。在 GPU 上运行之前，NVRTC 会读取它。</translation>
    </message>
    <message>
      <source>The embedded C is not checked, since clang did not get to its end. NVRTC reads it before a run on a GPU.</source>
      <translation>clang 未能读到末尾，因此未检查内嵌的 C 代码。在 GPU 上运行之前，NVRTC 会读取它。</translation>
    </message>
    <message>
      <source>The encoding {0} has no character for this one. Declare UTF-8, or remove the character.</source>
      <translation>编码 {0} 中没有这个字符。请声明为 UTF-8，或删除该字符。</translation>
    </message>
    <message>
      <source>The error function.</source>
      <translation>误差函数。</translation>
    </message>
    <message>
      <source>The escape `\{0}` needs {1} hexadecimal digits. Double the backslash to mean one.</source>
      <translation>转义 `\{0}` 需要 {1} 位十六进制数字。要表示反斜杠本身，请写两次。</translation>
    </message>
    <message>
      <source>The estimate reaches %1% of the roof, counted as float16</source>
      <translation>按 float16 计，估计值达到屋顶线的 %1%</translation>
    </message>
    <message>
      <source>The estimated time is shown here once a kernel is compiled and its sizes have values.</source>
      <translation>内核编译完成且各尺寸有值后，此处显示估计的时间。</translation>
    </message>
    <message>
      <source>The extent `{0}` of `{1}` is {2}, but an extent cannot be negative.</source>
      <translation>`{1}` 的长度 `{0}` 是 {2}，但长度不能为负。</translation>
    </message>
    <message>
      <source>The figures of the {0} are its published ones, and have not been measured.</source>
      <translation>{0} 的数据取自公开资料，未经实测。</translation>
    </message>
    <message>
      <source>The file asks for fast maths, so a row is multiplied by its divisor's reciprocal.</source>
      <translation>文件要求快速数学，因此整行乘以其除数的倒数。</translation>
    </message>
    <message>
      <source>The file asks for fast maths, so exp2 is one instruction, which gives 0 below 2^-126.</source>
      <translation>文件要求快速数学，因此 exp2 是一条指令，低于 2^-126 时给出 0。</translation>
    </message>
    <message>
      <source>The file asks for fast maths, so the argument a * b + c is rounded once.</source>
      <translation>文件要求快速数学，因此参数 a * b + c 只舍入一次。</translation>
    </message>
    <message>
      <source>The file can no longer be read, and may have been changed.</source>
      <translation>该文件已无法读取，可能已被更改。</translation>
    </message>
    <message>
      <source>The file changed on disk and cannot be loaded. %1</source>
      <translation>磁盘上的文件已更改，但无法载入。%1</translation>
    </message>
    <message>
      <source>The file declares the encoding `{0}`, which is not known here. Save it as UTF-8.</source>
      <translation>文件声明的编码 `{0}` 无法识别。请保存为 UTF-8。</translation>
    </message>
    <message>
      <source>The file has no kernel `{0}`. It has {1}.</source>
      <translation>文件中没有内核 `{0}`。现有：{1}。</translation>
    </message>
    <message>
      <source>The file has no kernel. A template must be instantiated.</source>
      <translation>文件中没有内核。模板必须先实例化。</translation>
    </message>
    <message>
      <source>The file has several kernels and calls none. Choose one on the toolbar: {0}.</source>
      <translation>文件中有多个内核，但一个也没有调用。请在工具栏上选择一个：{0}。</translation>
    </message>
    <message>
      <source>The file has several kernels and calls none. Choose one with `--kernel`: {0}.</source>
      <translation>文件中有多个内核，但一个也没有调用。请用 `--kernel` 选择一个：{0}。</translation>
    </message>
    <message>
      <source>The file is in UTF-16, which Python does not read. Save it as UTF-8.</source>
      <translation>文件采用 UTF-16 编码，Python 不读取这种编码。请保存为 UTF-8。</translation>
    </message>
    <message>
      <source>The file is larger than the limit of {0} MiB. Move the kernel to a file of its own.</source>
      <translation>文件超过了 {0} MiB 的上限。请把内核移到单独的文件中。</translation>
    </message>
    <message>
      <source>The file launches no kernel.</source>
      <translation>这个文件没有启动任何内核。</translation>
    </message>
    <message>
      <source>The file raises {0}</source>
      <translation>文件抛出了 {0}</translation>
    </message>
    <message>
      <source>The file starts with a byte-order mark but declares `{0}`, which Python refuses. Declare `utf-8`.</source>
      <translation>文件以字节顺序标记开头，却声明了 `{0}`，Python 不接受这种写法。请声明 `utf-8`。</translation>
    </message>
    <message>
      <source>The file was removed from disk. Save to write it again.</source>
      <translation>文件已从磁盘上删除。保存即可重新写入。</translation>
    </message>
    <message>
      <source>The final timing failed. {0}</source>
      <translation>最终计时失败。{0}</translation>
    </message>
    <message>
      <source>The first NaN</source>
      <translation>第一个 NaN</translation>
    </message>
    <message>
      <source>The first block is long, so the layouts show only its start. Use smaller sizes to see all.</source>
      <translation>第一个线程块运行很久，因此布局只显示它的开头。使用更小的尺寸可以看到全部。</translation>
    </message>
    <message>
      <source>The first blocks match; checking the rest</source>
      <translation>最初的线程块一致；正在检查其余部分</translation>
    </message>
    <message>
      <source>The first infinity</source>
      <translation>第一个无穷大</translation>
    </message>
    <message>
      <source>The first is asynchronous and may not have finished. Wait for it before the second.</source>
      <translation>前者是异步的，可能尚未完成。请在后者之前等待它。</translation>
    </message>
    <message>
      <source>The first values</source>
      <translation>最前面的值</translation>
    </message>
    <message>
      <source>The first values of `{0}` must be numbers or addresses.</source>
      <translation>`{0}` 的初始值必须是数或地址。</translation>
    </message>
    <message>
      <source>The first wrong values</source>
      <translation>最前面的错误值</translation>
    </message>
    <message>
      <source>The first {0} of {1} cells are shown. Use --svg, --csv or --json for all.</source>
      <translation>只显示了 {1} 个单元格中的前 {0} 个。要查看全部，请使用 --svg、--csv 或 --json。</translation>
    </message>
    <message>
      <source>The first {0} µs of one block, as predicted. A thin bar is a wait.</source>
      <translation>一个线程块的前 {0} µs，为预测值。细条表示等待。</translation>
    </message>
    <message>
      <source>The float next to `x1` in the direction of `x2`.</source>
      <translation>`x1` 在 `x2` 方向上的下一个浮点数。</translation>
    </message>
    <message>
      <source>The format `{0}` does not suit {1}.</source>
      <translation>格式 `{0}` 不适用于 {1}。</translation>
    </message>
    <message>
      <source>The format has more fields than it is given values.</source>
      <translation>格式中的字段比给出的值多。</translation>
    </message>
    <message>
      <source>The four warps of a warpgroup execute each wgmma together, but {0} issues {1} and warp {2} issues {3}. Make the conditions around a multiply the same for all 128 threads.</source>
      <translation>warpgroup 的四个 warp 须共同执行每条 wgmma，但 {0} 发出了 {1}，而 warp {2} 发出了 {3}。请让乘法的外层条件对全部 128 个线程都相同。</translation>
    </message>
    <message>
      <source>The four warps of a warpgroup execute each wgmma together, but {0} wait for one that another warp never issues. Make the conditions around a multiply the same for all 128 threads.</source>
      <translation>一个 warpgroup 的四个 warp 共同执行每条 wgmma，而{0}等待的那条 wgmma，另一个 warp 从未发出。请让乘法外围的条件对全部 128 个线程都相同。</translation>
    </message>
    <message>
      <source>The fragments take {0} registers or more, and a thread has {1}, so the kernel would spill.</source>
      <translation>各片段至少占用 {0} 个寄存器，而每线程只有 {1} 个，因此内核会发生寄存器溢出。</translation>
    </message>
    <message>
      <source>The function returns no kernel.</source>
      <translation>该函数没有返回内核。</translation>
    </message>
    <message>
      <source>The function to run in Python:</source>
      <translation>要在 Python 中运行的函数：</translation>
    </message>
    <message>
      <source>The generator's next 32 bits.</source>
      <translation>生成器的下一个 32 位值。</translation>
    </message>
    <message>
      <source>The generator's next float32: uniform in (0, 1], or with `dist='normal'` standard normal.</source>
      <translation>生成器的下一个 float32：在 (0, 1] 上均匀分布；带 `dist='normal'` 时为标准正态分布。</translation>
    </message>
    <message>
      <source>The grid has more than {0} blocks, which is the most that can be put in one order. Use larger tiles.</source>
      <translation>网格的线程块超过了 {0} 个，这是能统一排序的上限。请使用更大的分块。</translation>
    </message>
    <message>
      <source>The grid has work for {0} of the {1} multiprocessors. Use smaller tiles, or give more of the work blocks of its own.</source>
      <translation>网格只够让 {1} 个多处理器中的 {0} 个工作。请使用更小的分块，或把更多工作分给单独的线程块。</translation>
    </message>
    <message>
      <source>The grid has {0} blocks along axis {1}, but a launch takes from 0 to {2} there.</source>
      <translation>网格沿轴 {1} 有 {0} 个线程块，但一次启动在该轴上只接受 0 到 {2} 个。</translation>
    </message>
    <message>
      <source>The grid has {0} blocks, numbered from 0.</source>
      <translation>网格有 {0} 个线程块，从 0 开始编号。</translation>
    </message>
    <message>
      <source>The grid's {0} blocks would leave multiprocessors idle, so the sum of line {1} is split into {2} parts, each with a block of its own. A second launch adds them in a fixed order, and does what follows the loop.</source>
      <translation>网格的 {0} 个线程块会让部分多处理器空闲，因此第 {1} 行的求和被分成 {2} 份，每份有自己的线程块。第二次启动按固定顺序把它们相加，并执行循环之后的部分。</translation>
    </message>
    <message>
      <source>The hardware defines no result for operands on line {2}, which affects {0} of the values of `{1}`.</source>
      <translation>硬件对第 {2} 行的操作数没有定义结果，这影响了 `{1}` 的 {0} 个值。</translation>
    </message>
    <message>
      <source>The header of `{0}` is damaged. Save the array again with numpy.save.</source>
      <translation>`{0}` 的文件头已损坏。请用 numpy.save 重新保存数组。</translation>
    </message>
    <message>
      <source>The hint `{0}` is not used: the compiler makes this choice itself.</source>
      <translation>未使用提示 `{0}`：编译器会自行做出这一选择。</translation>
    </message>
    <message>
      <source>The host code from here on is not evaluated: {0}</source>
      <translation>从这里起的主机代码不再求值：{0}</translation>
    </message>
    <message>
      <source>The hue is the warp, and the shade is the lane.</source>
      <translation>色相表示 warp，深浅表示 lane。</translation>
    </message>
    <message>
      <source>The hyperbolic cosine.</source>
      <translation>双曲余弦。</translation>
    </message>
    <message>
      <source>The hyperbolic sine.</source>
      <translation>双曲正弦。</translation>
    </message>
    <message>
      <source>The hyperbolic tangent.</source>
      <translation>双曲正切。</translation>
    </message>
    <message>
      <source>The index `{0}` of this layout must stay from 0 to {1}.</source>
      <translation>此布局的索引 `{0}` 必须保持在 0 到 {1} 之间。</translation>
    </message>
    <message>
      <source>The input %1 is not the same.</source>
      <translation>输入 %1 不相同。</translation>
    </message>
    <message>
      <source>The inputs were changed, so the session has ended.</source>
      <translation>输入已改变，调试会话因此结束。</translation>
    </message>
    <message>
      <source>The inputs: seeded random values, or files</source>
      <translation>输入：按种子生成的随机值，或文件</translation>
    </message>
    <message>
      <source>The instructions span {2} x {3}, so some of their work on the {0} x {1} tile is wasted.</source>
      <translation>指令覆盖 {2} x {3}，因此它们在 {0} x {1} 分块上的部分工作被浪费了。</translation>
    </message>
    <message>
      <source>The inverse of `cosh`.</source>
      <translation>`cosh` 的反函数。</translation>
    </message>
    <message>
      <source>The inverse of `sinh`.</source>
      <translation>`sinh` 的反函数。</translation>
    </message>
    <message>
      <source>The inverse of `tanh`.</source>
      <translation>`tanh` 的反函数。</translation>
    </message>
    <message>
      <source>The kernel calls `{0}`, which this file does not define. Run it on a GPU.</source>
      <translation>内核调用了 `{0}`，而此文件没有定义它。请在 GPU 上运行。</translation>
    </message>
    <message>
      <source>The kernel did not compile, so it cannot run. Fix its errors first.</source>
      <translation>内核未通过编译，因此无法运行。请先修复其错误。</translation>
    </message>
    <message>
      <source>The kernel did not end within {0} s, and was stopped. Run it on the simulator with small sizes to find where it hangs.</source>
      <translation>内核未在 {0} 秒内结束，已被停止。请用较小的尺寸在模拟器上运行，找出挂起的位置。</translation>
    </message>
    <message>
      <source>The kernel does not end</source>
      <translation>内核无法结束</translation>
    </message>
    <message>
      <source>The kernel has changed since this comparison.</source>
      <translation>此次比较之后，内核已有改动。</translation>
    </message>
    <message>
      <source>The kernel has more than {0} bytes of parameters and constants.</source>
      <translation>内核的参数和常量超过 {0} 字节。</translation>
    </message>
    <message>
      <source>The kernel has more than {0} mbarriers, which is more than the simulator tracks. Run it on a GPU.</source>
      <translation>内核有超过 {0} 个 mbarrier，超出了模拟器的跟踪能力。请在 GPU 上运行。</translation>
    </message>
    <message>
      <source>The kernel has more than {0} memory operands, which is more than the simulator tracks. Unroll less, or run it on a GPU.</source>
      <translation>内核的内存操作数超过 {0} 个，超出了模拟器能跟踪的数量。请减少展开，或在 GPU 上运行。</translation>
    </message>
    <message>
      <source>The kernel has no buffer `{0}`. Choose one of {1}.</source>
      <translation>内核没有缓冲区 `{0}`。请从以下选择：{1}。</translation>
    </message>
    <message>
      <source>The kernel has no gemm.</source>
      <translation>内核中没有 gemm。</translation>
    </message>
    <message>
      <source>The kernel has no launch, which gives its grid, tensors and arguments. Write `{0}`, or have `capture` record it.</source>
      <translation>内核没有启动配置，即它的网格、张量和参数。请编写 `{0}`，或用 `capture` 记录。</translation>
    </message>
    <message>
      <source>The kernel has no parameter `{0}`.</source>
      <translation>内核没有参数 `{0}`。</translation>
    </message>
    <message>
      <source>The kernel has no tensor `{0}`. Its tensors are {1}.</source>
      <translation>内核没有张量 `{0}`。它的张量是 {1}。</translation>
    </message>
    <message>
      <source>The kernel has {0} live registers, which is more than the simulator can hold for so many threads.</source>
      <translation>内核有 {0} 个活跃寄存器，对这么多线程而言超出了模拟器的容量。</translation>
    </message>
    <message>
      <source>The kernel is refused at line {0}. {1}</source>
      <translation>内核在第 {0} 行被拒绝。{1}</translation>
    </message>
    <message>
      <source>The kernel makes NaNs</source>
      <translation>内核产生了 NaN</translation>
    </message>
    <message>
      <source>The kernel needs a launch, which gives its grid, tensors and arguments.</source>
      <translation>内核需要启动配置，即它的网格、张量和参数。</translation>
    </message>
    <message>
      <source>The kernel needs {0} bytes of shared memory, and a block can have {1}.</source>
      <translation>内核需要 {0} 字节共享内存，而一个线程块至多有 {1} 字节。</translation>
    </message>
    <message>
      <source>The kernel needs {0} bytes of shared memory, but the {1} gives a block at most {2}. Use smaller tiles or fewer stages.</source>
      <translation>内核需要 {0} 字节共享内存，但 {1} 最多给每个线程块 {2} 字节。请使用更小的分块或更少的级数。</translation>
    </message>
    <message>
      <source>The kernel on line {0} stops at a fault, so the one after it cannot start. Step through that one first.</source>
      <translation>第 {0} 行的内核因故障停止，其后的内核无法启动。请先单步调试那个内核。</translation>
    </message>
    <message>
      <source>The kernel stops itself: {0} reaches a `trap`.</source>
      <translation>内核自行终止：{0}执行到了 `trap`。</translation>
    </message>
    <message>
      <source>The kernel takes {0} bytes of shared memory, and a block on the {1} can have {2}. Compile it for {3}.</source>
      <translation>内核使用 {0} 字节的共享内存，而 {1} 上的线程块最多可用 {2} 字节。请为 {3} 编译。</translation>
    </message>
    <message>
      <source>The kernel was compiled differently, so the session has ended.</source>
      <translation>内核的编译结果变了，调试会话因此结束。</translation>
    </message>
    <message>
      <source>The kernel was compiled without `loads-ahead` and `transposed-operands`, for which shared memory has no room.</source>
      <translation>共享内存没有余量，因此编译此内核时未使用 `loads-ahead` 和 `transposed-operands`。</translation>
    </message>
    <message>
      <source>The kernel was not run.</source>
      <translation>内核未运行。</translation>
    </message>
    <message>
      <source>The kernel writes to its parameters or constants, which can only be read.</source>
      <translation>内核写入了它的参数或常量，而这些是只读的。</translation>
    </message>
    <message>
      <source>The kernel wrote just outside the tensor `{0}`. Run it on the simulator to find the line.</source>
      <translation>内核写到了张量 `{0}` 紧邻的边界之外。请在模拟器上运行以找到出错的行。</translation>
    </message>
    <message>
      <source>The kernel's global variables have more than {0} bytes.</source>
      <translation>内核的全局变量超过 {0} 字节。</translation>
    </message>
    <message>
      <source>The lanes of a warp must name the same part of `{0}` in a matrix instruction, but threads {1} and {2} differ.</source>
      <translation>在矩阵指令中，一个 warp 的各 lane 必须指向 `{0}` 的同一部分，但线程 {1} 和 {2} 不一致。</translation>
    </message>
    <message>
      <source>The larger value; a NaN is ignored.</source>
      <translation>较大的值；忽略 NaN。</translation>
    </message>
    <message>
      <source>The largest value in the warp, in every lane.</source>
      <translation>warp 中的最大值，每个 lane 都得到。</translation>
    </message>
    <message>
      <source>The last two axes are transposed.</source>
      <translation>最后两个轴被转置了。</translation>
    </message>
    <message>
      <source>The last wave of the {0} blocks fills {1} of the {2} multiprocessors. Use tiles whose number comes closer to a multiple of {2}.</source>
      <translation>{0} 个线程块的最后一波只占用 {2} 个多处理器中的 {1} 个。请选用分块数更接近 {2} 的倍数的分块。</translation>
    </message>
    <message>
      <source>The launch is wrong: {0}.</source>
      <translation>启动配置有误：{0}。</translation>
    </message>
    <message>
      <source>The launch takes this long. Do more in one kernel.</source>
      <translation>这是启动本身的耗时。请在一个内核中完成更多工作。</translation>
    </message>
    <message>
      <source>The launch's tensors have more than {0} GiB. Use smaller sizes.</source>
      <translation>启动配置中的张量超过 {0} GiB。请使用更小的尺寸。</translation>
    </message>
    <message>
      <source>The launch, as JSON</source>
      <translation>启动配置（JSON）</translation>
    </message>
    <message>
      <source>The layout given for `{0}` is not used: {1}. The Layout panel shows the one that is.</source>
      <translation>未使用为 `{0}` 指定的布局：{1}。“布局”面板显示的是实际使用的布局。</translation>
    </message>
    <message>
      <source>The layout is not complete.</source>
      <translation>布局不完整。</translation>
    </message>
    <message>
      <source>The layout of scales is `rowmajor` or `blockscaled_chunk_kmajor`, not `{0}`.</source>
      <translation>缩放因子的布局是 `rowmajor` 或 `blockscaled_chunk_kmajor`，而不是 `{0}`。</translation>
    </message>
    <message>
      <source>The layout of the tensor `{0}` must be a `T.Layout` over its own fixed shape.</source>
      <translation>张量 `{0}` 的布局必须是基于其自身固定形状的 `T.Layout`。</translation>
    </message>
    <message>
      <source>The layout's text</source>
      <translation>布局的文本</translation>
    </message>
    <message>
      <source>The layouts are drawn by the page's script, which is switched off.</source>
      <translation>布局由网页的脚本绘制，而脚本已被禁用。</translation>
    </message>
    <message>
      <source>The left shift wraps to {0} here, but TileLang keeps 32 bits of it. Put the value in a `T.alloc_var` first.</source>
      <translation>左移在这里按 {0} 回绕，而 TileLang 会保留其 32 位。请先把这个值放进 `T.alloc_var`。</translation>
    </message>
    <message>
      <source>The length of the loop on line {0} cannot be told, and is taken to be {1}.</source>
      <translation>无法得知第 {0} 行循环的长度，按 {1} 计算。</translation>
    </message>
    <message>
      <source>The lesson has no `[step]`.</source>
      <translation>课程中没有 `[step]`。</translation>
    </message>
    <message>
      <source>The lesson's own folder has no file `{0}` that can be read.</source>
      <translation>课程自己的文件夹里没有可读的文件 `{0}`。</translation>
    </message>
    <message>
      <source>The link to the worker was lost (status {0}); the next run starts a new one. {1}</source>
      <translation>与工作进程的连接已断开（状态 {0}）；下次运行会启动新的进程。{1}</translation>
    </message>
    <message>
      <source>The logarithm to base 10.</source>
      <translation>以 10 为底的对数。</translation>
    </message>
    <message>
      <source>The logarithm to base 2.</source>
      <translation>以 2 为底的对数。</translation>
    </message>
    <message>
      <source>The longest blocks have {0}% of the usual work, so some multiprocessors end late. Use smaller tiles.</source>
      <translation>最长的线程块的工作量是通常的 {0}%，因此有些多处理器结束得晚。请使用更小的分块。</translation>
    </message>
    <message>
      <source>The loop has already used `{0}`, and would start again from the old value in each iteration: a Python name is bound at compile time. {1}</source>
      <translation>循环已经用过 `{0}`，而每次迭代都会从旧值重新开始：Python 名字是在编译时绑定的。{1}</translation>
    </message>
    <message>
      <source>The loop of line {0} takes its length from data, and its iterations are independent. So those of all blocks are dealt out in turn to {1} blocks, which then have the same work.</source>
      <translation>第 {0} 行的循环长度取决于数据，且各次迭代互不依赖。因此所有线程块的迭代被轮流分给 {1} 个线程块，使它们的工作量相同。</translation>
    </message>
    <message>
      <source>The low bits of an element's offset that stay</source>
      <translation>元素偏移中保持不变的低位数</translation>
    </message>
    <message>
      <source>The magnitude of `x` with the sign of `y`.</source>
      <translation>取 `x` 的大小和 `y` 的符号。</translation>
    </message>
    <message>
      <source>The mask if all its lanes have the same value, else 0.</source>
      <translation>若掩码中所有 lane 的值都相同则为该掩码，否则为 0。</translation>
    </message>
    <message>
      <source>The matrix units set the limit; this run reaches %1% of it</source>
      <translation>上限由矩阵单元决定；本次运行达到其 %1%</translation>
    </message>
    <message>
      <source>The median of repeated runs, and the distance between their quartiles.</source>
      <translation>多次运行的中位数，以及其四分位距。</translation>
    </message>
    <message>
      <source>The module `{0}` has an error on its line {1}: {2}</source>
      <translation>模块 `{0}` 的第 {1} 行有错误：{2}</translation>
    </message>
    <message>
      <source>The multiply at the heart of most kernels. Change the target or a tile size, and watch the instructions, the layouts and the code follow.</source>
      <translation>大多数内核的核心都是这个乘法。更改目标或分块大小，看指令、布局和代码如何随之变化。</translation>
    </message>
    <message>
      <source>The multiply takes {0} values of `{1}` from index {2}. They must lie within it, from a multiple of {3}.</source>
      <translation>乘法从索引 {2} 起取 `{1}` 的 {0} 个值。它们必须位于其中，且起点为 {3} 的倍数。</translation>
    </message>
    <message>
      <source>The natural logarithm of 1 + x.</source>
      <translation>1 + x 的自然对数。</translation>
    </message>
    <message>
      <source>The natural logarithm.</source>
      <translation>自然对数。</translation>
    </message>
    <message>
      <source>The number of bits that are set.</source>
      <translation>值为 1 的位的个数。</translation>
    </message>
    <message>
      <source>The number of blocks along an axis.</source>
      <translation>沿某个轴的线程块数。</translation>
    </message>
    <message>
      <source>The number of blocks in a cluster.</source>
      <translation>一个簇中的线程块数。</translation>
    </message>
    <message>
      <source>The number of clusters along an axis.</source>
      <translation>沿某个轴的簇数。</translation>
    </message>
    <message>
      <source>The number of threads along an axis.</source>
      <translation>沿某个轴的线程数。</translation>
    </message>
    <message>
      <source>The number of zero bits above the highest set one.</source>
      <translation>最高的 1 之上的零位个数。</translation>
    </message>
    <message>
      <source>The numbers of blocks along the three axes.</source>
      <translation>沿三个轴的线程块数。</translation>
    </message>
    <message>
      <source>The numbers of clusters along the three axes.</source>
      <translation>沿三个轴的簇数。</translation>
    </message>
    <message>
      <source>The numbers of threads along the three axes.</source>
      <translation>沿三个轴的线程数。</translation>
    </message>
    <message>
      <source>The older name of `Tensor`.</source>
      <translation>`Tensor` 的旧名称。</translation>
    </message>
    <message>
      <source>The older name of `dynamic`.</source>
      <translation>`dynamic` 的旧名称。</translation>
    </message>
    <message>
      <source>The older name of `im2col`.</source>
      <translation>`im2col` 的旧名称。</translation>
    </message>
    <message>
      <source>The older name of `make_tensor`.</source>
      <translation>`make_tensor` 的旧名称。</translation>
    </message>
    <message>
      <source>The older name of `ptr`.</source>
      <translation>`ptr` 的旧名称。</translation>
    </message>
    <message>
      <source>The older name of `sync_threads`, and for the scope `warp` of `sync_warp`.</source>
      <translation>`sync_threads` 的旧名称；作用域为 `warp` 时是 `sync_warp` 的旧名称。</translation>
    </message>
    <message>
      <source>The only attributes that are supported are `reduce_scope` and `async_scope`.</source>
      <translation>仅支持 `reduce_scope` 和 `async_scope` 两种属性。</translation>
    </message>
    <message>
      <source>The order in which the warps run. A GPU could take any of them.
Races are found in every order; the wrong values that they cause depend on it.</source>
      <translation>各 warp 运行的顺序。GPU 可能采用其中任何一种。
任何顺序下都能发现竞争，但竞争造成的错误值取决于顺序。</translation>
    </message>
    <message>
      <source>The order of the atomics on line {2} decides {0} of the values of `{1}`.</source>
      <translation>`{1}` 有 {0} 个值取决于第 {2} 行原子操作的顺序。</translation>
    </message>
    <message>
      <source>The other access: {0}.</source>
      <translation>另一次访问：{0}。</translation>
    </message>
    <message>
      <source>The page was not written. %1</source>
      <translation>网页未能写入。%1</translation>
    </message>
    <message>
      <source>The parameter `{0}` cannot follow `{1}`. Move it forward.</source>
      <translation>参数 `{0}` 不能跟在 `{1}` 之后。请把它前移。</translation>
    </message>
    <message>
      <source>The parameters are now `%1`.</source>
      <translation>参数现在是 `%1`。</translation>
    </message>
    <message>
      <source>The phases of the mbarrier `%1`</source>
      <translation>mbarrier `%1` 的各阶段</translation>
    </message>
    <message>
      <source>The pinned run has no %1 of this shape.</source>
      <translation>固定的运行没有这种形状的 %1。</translation>
    </message>
    <message>
      <source>The place of the `offset`-th set bit from `base`, downwards if it is negative; 0xFFFFFFFF if there is none.</source>
      <translation>从 `base` 起第 `offset` 个置位的位置，为负时向低位数；不存在时为 0xFFFFFFFF。</translation>
    </message>
    <message>
      <source>The place of the lowest set bit, counted from 1; 0 if there is none.</source>
      <translation>最低置位的位置，从 1 数起；没有置位时为 0。</translation>
    </message>
    <message>
      <source>The pointers of `{0}` must all lead to tensors of one shape and dtype, and line {1} gives another.</source>
      <translation>`{0}` 的指针必须都指向同一形状和 dtype 的张量，而第 {1} 行给出了另一种。</translation>
    </message>
    <message>
      <source>The producer issues it as soon as `{0}` is free.</source>
      <translation>`{0}` 一空闲，生产者就发出它。</translation>
    </message>
    <message>
      <source>The product is {0} by {1}, but `{2}` is {3} by {4}. {5}</source>
      <translation>乘积是 {0} × {1}，而 `{2}` 是 {3} × {4}。{5}</translation>
    </message>
    <message>
      <source>The program and its arguments</source>
      <translation>程序及其参数</translation>
    </message>
    <message>
      <source>The program ended with status {0}, and no call of a TileLang or Triton kernel was seen. It must call one, in a Python that is not started with `-I`, `-E` or `-S`.</source>
      <translation>程序以状态 {0} 结束，没有看到对 TileLang 或 Triton 内核的调用。它必须调用一个内核，且 Python 不能以 `-I`、`-E` 或 `-S` 启动。</translation>
    </message>
    <message>
      <source>The race's other side is here.</source>
      <translation>竞争的另一方在此处。</translation>
    </message>
    <message>
      <source>The read may come before or after the atomic. If either will do, as for the first guess of an `atomicCAS` loop, read through a `volatile` pointer. Otherwise order the two.</source>
      <translation>这次读取可能发生在原子操作之前或之后。如果两者皆可，例如 `atomicCAS` 循环的初始猜测，请通过 `volatile` 指针读取。否则请为二者排序。</translation>
    </message>
    <message>
      <source>The recorder cannot be written to `{0}`. Set `XDG_CACHE_HOME` to a folder that you can write.</source>
      <translation>无法把记录器写入 `{0}`。请把 `XDG_CACHE_HOME` 设为可写的文件夹。</translation>
    </message>
    <message>
      <source>The reducer `{0}` can be indexed only by constants and by the loop's own variables, in their order.</source>
      <translation>归约器 `{0}` 只能用常量和循环自身的变量（按其顺序）索引。</translation>
    </message>
    <message>
      <source>The reference cannot run the embedded C on line {2}, which decides {0} of the values of `{1}`.</source>
      <translation>参考实现无法运行第 {2} 行的内嵌 C 代码，而它决定了 `{1}` 的 {0} 个值。</translation>
    </message>
    <message>
      <source>The reference could not judge this problem, so the candidates were only compared with each other. Run the winner on a smaller one.</source>
      <translation>参考实现无法判定此问题，因此各候选只做了相互比较。请在更小的问题上运行胜出者。</translation>
    </message>
    <message>
      <source>The reference ran alone, so there is nothing to compare it with.</source>
      <translation>只运行了参考实现，因此没有可比较的对象。</translation>
    </message>
    <message>
      <source>The reference stopped at a fault on line {0}.</source>
      <translation>参考实现在第 {0} 行因故障而停止。</translation>
    </message>
    <message>
      <source>The reference would take too long, and a sample cannot stand for all blocks. Judge a smaller problem.</source>
      <translation>参考实现耗时太长，而抽样不能代表所有线程块。请判定更小的问题。</translation>
    </message>
    <message>
      <source>The reference, which runs blocks one after another, did not get past line {0}.</source>
      <translation>参考实现逐个运行线程块，它未能越过第 {0} 行。</translation>
    </message>
    <message>
      <source>The register budgets are not used: {0}.</source>
      <translation>未使用寄存器预算：{0}。</translation>
    </message>
    <message>
      <source>The registers of %1</source>
      <translation>%1 的寄存器</translation>
    </message>
    <message>
      <source>The registers of `{0}` are used by {1} on line {2}, but the wait for the wgmma of line {3} does not name them, so the use may be moved before it.</source>
      <translation>{1} 在第 {2} 行使用了 `{0}` 的寄存器，但对第 {3} 行 wgmma 的等待没有列出它们，因此这次使用可能被移到等待之前。</translation>
    </message>
    <message>
      <source>The registers of `{0}` are used by {1} on line {2}, while the wgmma of line {3} may still be at work on them. Wait for it first.</source>
      <translation>{1} 在第 {2} 行使用了 `{0}` 的寄存器，而第 {3} 行的 wgmma 可能仍在使用它们。请先等待它完成。</translation>
    </message>
    <message>
      <source>The remainder of floats, with the sign of `x`.</source>
      <translation>浮点数的余数，与 `x` 同号。</translation>
    </message>
    <message>
      <source>The remainder with the dividend's sign, as C gives.</source>
      <translation>与被除数同号的余数，与 C 相同。</translation>
    </message>
    <message>
      <source>The remainder with the divisor's sign, as `%` gives.</source>
      <translation>与除数同号的余数，与 `%` 相同。</translation>
    </message>
    <message>
      <source>The result has shape {0}, but `{1}` has shape {2}. Allocate it with the result's shape.</source>
      <translation>结果的形状是 {0}，而 `{1}` 的形状是 {2}。请按结果的形状分配它。</translation>
    </message>
    <message>
      <source>The result is clamped to the range of int32.</source>
      <translation>结果会被限制在 int32 的范围内。</translation>
    </message>
    <message>
      <source>The result is not judged. {0}</source>
      <translation>结果未经判定。{0}</translation>
    </message>
    <message>
      <source>The result of the wgmma of line {0} is used by {1} on line {2}, while it may still be at work. Wait for it first.</source>
      <translation>第 {0} 行 wgmma 的结果被{1}在第 {2} 行使用，而它可能尚未完成。请先等待它。</translation>
    </message>
    <message>
      <source>The result will be checked against the source.</source>
      <translation>结果将对照源代码检查。</translation>
    </message>
    <message>
      <source>The roofline needs a kernel with a gemm, and a GPU whose peak rates are known.</source>
      <translation>屋顶线需要含有 gemm 的内核，以及峰值速率已知的 GPU。</translation>
    </message>
    <message>
      <source>The rounding mode is `ties-to-even` or `ties-away-from-zero`, not `{0}`.</source>
      <translation>舍入模式是 `ties-to-even` 或 `ties-away-from-zero`，而不是 `{0}`。</translation>
    </message>
    <message>
      <source>The row's smallest kernel ran on {0}, and all {1} values match the source.</source>
      <translation>此条目的最小内核已在 {0} 上运行，全部 {1} 个值与源代码一致。</translation>
    </message>
    <message>
      <source>The rows are numbered from 0 to {0}.</source>
      <translation>行的编号是 0 到 {0}。</translation>
    </message>
    <message>
      <source>The rows of `{0}` are not aligned, so each thread loads the aligned words around its values, and shifts them into place.</source>
      <translation>`{0}` 的各行未对齐，因此每个线程加载其值周围已对齐的字，再移位到正确位置。</translation>
    </message>
    <message>
      <source>The rule: a byte has one writer. Without it, elements are distributed evenly over all threads, and a run shows what is lost.</source>
      <translation>规则：每个字节只有一个写入者。关闭后，元素会平均分给所有线程，运行即可看到丢失了什么。</translation>
    </message>
    <message>
      <source>The run could not start</source>
      <translation>运行未能开始</translation>
    </message>
    <message>
      <source>The run did not finish.</source>
      <translation>运行没有完成。</translation>
    </message>
    <message>
      <source>The run failed through a fault of warpglass: {0}. Please report it with this file.</source>
      <translation>运行因 warpglass 自身的错误而失败：{0}。请连同此文件一起报告。</translation>
    </message>
    <message>
      <source>The run fails: `%1`.</source>
      <translation>运行失败：`%1`。</translation>
    </message>
    <message>
      <source>The run is out of memory. Use smaller sizes.</source>
      <translation>运行时内存不足。请减小尺寸。</translation>
    </message>
    <message>
      <source>The run met a fault</source>
      <translation>运行遇到故障</translation>
    </message>
    <message>
      <source>The same as `alloc_barrier`: any barrier can be reached from the cluster.</source>
      <translation>与 `alloc_barrier` 相同：任何屏障都可从簇访问。</translation>
    </message>
    <message>
      <source>The same as `cos`.</source>
      <translation>与 `cos` 相同。</translation>
    </message>
    <message>
      <source>The same as `exp10`.</source>
      <translation>与 `exp10` 相同。</translation>
    </message>
    <message>
      <source>The same as `exp`.</source>
      <translation>与 `exp` 相同。</translation>
    </message>
    <message>
      <source>The same as `get_warp_idx`.</source>
      <translation>与 `get_warp_idx` 相同。</translation>
    </message>
    <message>
      <source>The same as `log10`.</source>
      <translation>与 `log10` 相同。</translation>
    </message>
    <message>
      <source>The same as `log2`.</source>
      <translation>与 `log2` 相同。</translation>
    </message>
    <message>
      <source>The same as `log`.</source>
      <translation>与 `log` 相同。</translation>
    </message>
    <message>
      <source>The same as `sin`.</source>
      <translation>与 `sin` 相同。</translation>
    </message>
    <message>
      <source>The same as `tan`.</source>
      <translation>与 `tan` 相同。</translation>
    </message>
    <message>
      <source>The saved tabs, hosts and breakpoints could not all be read: their file is damaged, or from a later version of warpglass. It is kept as `%1`.</source>
      <translation>已保存的标签页、主机和断点未能全部读取：其文件已损坏，或来自更新版本的 warpglass。它被保留为 `%1`。</translation>
    </message>
    <message>
      <source>The scope `{0}` is not supported. Use global, shared, local.fragment or local.</source>
      <translation>不支持作用域 `{0}`。请使用 global、shared、local.fragment 或 local。</translation>
    </message>
    <message>
      <source>The search failed through a fault of warpglass: {0}. Please report it with this file.</source>
      <translation>搜索因 warpglass 自身的错误而失败：{0}。请附上此文件报告该问题。</translation>
    </message>
    <message>
      <source>The search is out of memory. Use smaller sizes.</source>
      <translation>搜索时内存不足。请减小尺寸。</translation>
    </message>
    <message>
      <source>The section that starts here has no `{0}`.</source>
      <translation>从这里开始的一节缺少 `{0}`。</translation>
    </message>
    <message>
      <source>The seeded floats are {0} times smaller than usual, since the usual ones could not be judged: {1}</source>
      <translation>由种子生成的浮点数缩小到了通常的 1/{0}，因为通常的取值无法判定：{1}</translation>
    </message>
    <message>
      <source>The shape and the stride of a CuTe layout must nest in the same way.</source>
      <translation>CuTe 布局的形状和步长必须有相同的嵌套结构。</translation>
    </message>
    <message>
      <source>The shape has {0} axes, and the lambda takes {1} indices.</source>
      <translation>形状有 {0} 个轴，而 lambda 接受 {1} 个下标。</translation>
    </message>
    <message>
      <source>The shapes differ, so only the {0} elements that both have are linked.</source>
      <translation>形状不同，所以只关联两者共有的 {0} 个元素。</translation>
    </message>
    <message>
      <source>The side of an `If` that runs where its condition is false.</source>
      <translation>`If` 中条件为假时运行的分支。</translation>
    </message>
    <message>
      <source>The side of an `If` where its condition holds.</source>
      <translation>`If` 中条件成立的分支。</translation>
    </message>
    <message>
      <source>The simulator does not meet this fault when it runs the block alone, with the present inputs.</source>
      <translation>以当前输入单独运行该线程块时，模拟器没有遇到此故障。</translation>
    </message>
    <message>
      <source>The simulator has no address for `{0}`: it is no variable that this file defines.</source>
      <translation>模拟器没有 `{0}` 的地址：它不是此文件定义的变量。</translation>
    </message>
    <message>
      <source>The simulator lacks `{0}` with the instruction descriptor {1}. Run the kernel on a GPU.</source>
      <translation>模拟器不支持指令描述符为 {1} 的 `{0}`。请在 GPU 上运行内核。</translation>
    </message>
    <message>
      <source>The simulator lacks `{0}`, on line {1} of the PTX. Run the kernel on a GPU.</source>
      <translation>模拟器不支持 PTX 第 {1} 行的 `{0}`。请在 GPU 上运行内核。</translation>
    </message>
    <message>
      <source>The simulator lacks a `{0}` that the lanes of a warp reach at two statements. Move it out of the branch, or run the kernel on a GPU.</source>
      <translation>模拟器不支持一个 warp 的各通道在两条语句处到达的 `{0}`。请把它移出分支，或在 GPU 上运行内核。</translation>
    </message>
    <message>
      <source>The simulator lacks calls through a pointer. Run the kernel on a GPU.</source>
      <translation>模拟器不支持通过指针的调用。请在 GPU 上运行内核。</translation>
    </message>
    <message>
      <source>The simulator lacks recursion, and calls over {0} deep, as that of `{1}`. Run the kernel on a GPU.</source>
      <translation>模拟器不支持递归以及超过 {0} 层的调用，例如对 `{1}` 的调用。请在 GPU 上运行内核。</translation>
    </message>
    <message>
      <source>The simulator lacks tensor maps that interleave, or whose swizzle has atoms of more than 32 bytes. Run the kernel on a GPU.</source>
      <translation>模拟器不支持交错的张量映射，也不支持 swizzle 单元超过 32 字节的张量映射。请在 GPU 上运行内核。</translation>
    </message>
    <message>
      <source>The simulator lacks the layout of the matrix descriptor {0}. Run the kernel on a GPU.</source>
      <translation>模拟器不支持矩阵描述符 {0} 的布局。请在 GPU 上运行内核。</translation>
    </message>
    <message>
      <source>The simulator lacks variables that are `{0}`.</source>
      <translation>模拟器不支持 `{0}` 变量。</translation>
    </message>
    <message>
      <source>The simulator runs up to {0} blocks, and {1} warps in a cluster. Use a smaller launch.</source>
      <translation>模拟器至多运行 {0} 个线程块，每簇至多 {1} 个 warp。请使用更小的启动配置。</translation>
    </message>
    <message>
      <source>The sine.</source>
      <translation>正弦。</translation>
    </message>
    <message>
      <source>The slices differ, so {0} elements are moved along this axis of `{1}`, as `{2}` has, not {3}. Slice both to one shape.</source>
      <translation>两个切片不一致，因此沿 `{1}` 的这个轴按 `{2}` 的大小搬运 {0} 个元素，而不是 {3} 个。请把两者切成相同的形状。</translation>
    </message>
    <message>
      <source>The smaller value; a NaN is ignored.</source>
      <translation>较小的值；忽略 NaN。</translation>
    </message>
    <message>
      <source>The smallest value in the warp, in every lane.</source>
      <translation>warp 中的最小值，每个 lane 都得到。</translation>
    </message>
    <message>
      <source>The source was edited, so the session has ended. Its breakpoints stay.</source>
      <translation>源代码已被编辑，调试会话因此结束。断点仍然保留。</translation>
    </message>
    <message>
      <source>The source, `{0}`, cannot be read, so all lines are those of the PTX.</source>
      <translation>无法读取源文件 `{0}`，因此所有行号都是 PTX 的行号。</translation>
    </message>
    <message>
      <source>The square root, rounded as asked.</source>
      <translation>平方根，按要求舍入。</translation>
    </message>
    <message>
      <source>The square root.</source>
      <translation>平方根。</translation>
    </message>
    <message>
      <source>The step {0} does not fit the loop's index, which is {1}.</source>
      <translation>步长 {0} 超出了循环索引（{1}）的范围。</translation>
    </message>
    <message>
      <source>The steps of `{0}` are 1 to {1}.</source>
      <translation>`{0}` 的步骤是 1 到 {1}。</translation>
    </message>
    <message>
      <source>The strides of `{0}` are {1}, but a stride cannot be negative.</source>
      <translation>`{0}` 的步幅是 {1}，但步幅不能为负。</translation>
    </message>
    <message>
      <source>The sum over the warp, in every lane.</source>
      <translation>整个 warp 的和，每个 lane 都得到。</translation>
    </message>
    <message>
      <source>The swizzle takes a TMA box out of `{0}`. Align it to {1} bytes.</source>
      <translation>swizzle 使一个 TMA 盒超出了 `{0}`。请把它对齐到 {1} 字节。</translation>
    </message>
    <message>
      <source>The tangent.</source>
      <translation>正切。</translation>
    </message>
    <message>
      <source>The target is {0}, because this needs tensor memory.</source>
      <translation>目标为 {0}，因为这里需要张量内存。</translation>
    </message>
    <message>
      <source>The tensor map of {0} is not of its copy's mode: im2col needs a map made for it, and a gather or a scatter a box of one row.</source>
      <translation>{0}的张量映射与复制模式不符：im2col 需要专门的映射，gather 或 scatter 需要只有一行的盒。</translation>
    </message>
    <message>
      <source>The tensor's extents, innermost first. Outside them a load gives zeros.</source>
      <translation>张量各轴的长度，最内层在前。越界的加载得到零。</translation>
    </message>
    <message>
      <source>The tensors take {0} MiB, so the run would take about {1} MiB of memory, and there are {2} MiB. Use smaller sizes.</source>
      <translation>张量占 {0} MiB，因此这次运行约需 {1} MiB 内存，而现有 {2} MiB。请使用更小的尺寸。</translation>
    </message>
    <message>
      <source>The thread that holds each element</source>
      <translation>持有各元素的线程</translation>
    </message>
    <message>
      <source>The thread's registers</source>
      <translation>线程的寄存器</translation>
    </message>
    <message>
      <source>The threads arrive at `T.cluster_wait`, so the work between the two does not overlap the wait.</source>
      <translation>线程在 `T.cluster_wait` 处到达，因此两者之间的工作不与等待重叠。</translation>
    </message>
    <message>
      <source>The threads of a warp must name one barrier and one count, but {0} do not.</source>
      <translation>一个 warp 的线程必须指定同一个屏障和同一个计数，而{0}没有。</translation>
    </message>
    <message>
      <source>The threads of each element</source>
      <translation>每个元素所属的线程</translation>
    </message>
    <message>
      <source>The threads of this instruction are numbered from 0 to {0}.</source>
      <translation>此指令的线程编号是 0 到 {0}。</translation>
    </message>
    <message>
      <source>The threads store into the other block's shared memory.</source>
      <translation>线程直接写入另一个线程块的共享内存。</translation>
    </message>
    <message>
      <source>The threads wait for it: overlap takes about {0} registers a thread, and there are {1}.</source>
      <translation>线程会等待它：重叠执行每线程约需 {0} 个寄存器，而现有 {1} 个。</translation>
    </message>
    <message>
      <source>The threads wait for it: {0}.</source>
      <translation>线程会等待它：{0}。</translation>
    </message>
    <message>
      <source>The tile</source>
      <translation>分块</translation>
    </message>
    <message>
      <source>The tile is at most one cache line, too small for TMA to gain anything.</source>
      <translation>分块最多只有一个缓存行，太小了，TMA 带不来任何好处。</translation>
    </message>
    <message>
      <source>The tile is {0} × {1} × {2}.</source>
      <translation>分块是 {0} × {1} × {2}。</translation>
    </message>
    <message>
      <source>The tile's K</source>
      <translation>分块的 K</translation>
    </message>
    <message>
      <source>The tile's address. It and the offsets count units of {0} bytes.</source>
      <translation>分块的地址。它和各偏移都以 {0} 字节为单位。</translation>
    </message>
    <message>
      <source>The tile's corner</source>
      <translation>分块的一角</translation>
    </message>
    <message>
      <source>The tile's shape</source>
      <translation>分块的形状</translation>
    </message>
    <message>
      <source>The two have no coordinates in common.</source>
      <translation>两者没有共同的坐标。</translation>
    </message>
    <message>
      <source>The two parts of `{0}` may overlap, so all values are read into shared memory before any is written.</source>
      <translation>`{0}` 的两个部分可能重叠，因此先把所有值读入共享内存，再写入。</translation>
    </message>
    <message>
      <source>The unsaved text of `%1` was not recovered: its copy is locked, perhaps by a window on another machine. It stays in `%2`.</source>
      <translation>`%1` 的未保存文本没有恢复：其副本被锁定，可能是被另一台机器上的窗口锁定。它仍保留在 `%2`。</translation>
    </message>
    <message>
      <source>The value `{0}` of `{1}` cannot be computed: {2}</source>
      <translation>无法计算 `{1}` 的值 `{0}`：{2}</translation>
    </message>
    <message>
      <source>The value `{0}` of `{1}` is not a Python literal. Write a number, a word, a quoted string or a list.</source>
      <translation>`{1}` 的值 `{0}` 不是 Python 字面量。请写成数字、单词、带引号的字符串或列表。</translation>
    </message>
    <message>
      <source>The value given for `{0}` is {1}, which its dtype, {2}, cannot hold. Give values that fit, or change the dtype.</source>
      <translation>为 `{0}` 给出的值是 {1}，其数据类型 {2} 无法容纳。请给出能容纳的值，或更改数据类型。</translation>
    </message>
    <message>
      <source>The value of the lane `delta` above.</source>
      <translation>编号大 `delta` 的 lane 的值。</translation>
    </message>
    <message>
      <source>The value of the lane `delta` below.</source>
      <translation>编号小 `delta` 的 lane 的值。</translation>
    </message>
    <message>
      <source>The value of the lane whose number differs in the bits of `delta`.</source>
      <translation>编号在 `delta` 的各位上不同的那个 lane 的值。</translation>
    </message>
    <message>
      <source>The value, kept between `-limit` and `limit`; a NaN stays one.</source>
      <translation>限制在 `-limit` 与 `limit` 之间的值；NaN 仍为 NaN。</translation>
    </message>
    <message>
      <source>The value, kept within the two bounds.</source>
      <translation>限制在上下界之内的值。</translation>
    </message>
    <message>
      <source>The values expected of `{0}` have the shape {1}, and the kernel's have {2}.</source>
      <translation>`{0}` 的期望值形状为 {1}，而内核的形状为 {2}。</translation>
    </message>
    <message>
      <source>The values given for `{0}` have the shape {1}, and the kernel takes {2}. Give values of that shape, or change the sizes.</source>
      <translation>为 `{0}` 给出的值形状为 {1}，而内核接受 {2}。请给出该形状的值，或更改尺寸。</translation>
    </message>
    <message>
      <source>The values given for `{0}` have the shape {1}, and the launch says {2}.</source>
      <translation>为 `{0}` 给出的值形状为 {1}，而启动配置中是 {2}。</translation>
    </message>
    <message>
      <source>The values of only {0} of the {1} blocks are judged, since the arithmetic of all would take long. Every block's control and addresses were checked. To be sure, judge every block (`--blocks all`).</source>
      <translation>{1} 个线程块中只判定了 {0} 个的值，因为全部算完耗时很长。每个线程块的控制流和地址都已检查。要确认，请判定每个线程块（`--blocks all`）。</translation>
    </message>
    <message>
      <source>The values of only {0} of the {1} blocks are judged, since the arithmetic of all would take long. Every block's control and addresses were checked. To be sure, press Judge every block in the Run panel.</source>
      <translation>{1} 个线程块中只判定了 {0} 个的值，因为全部算完耗时很长。每个线程块的控制流和地址都已检查。要确认，请在“运行”面板中按“判定每个线程块”。</translation>
    </message>
    <message>
      <source>The values of {0} are only assumed. Set them, or write them into the file.</source>
      <translation>{0} 的值只是假定的。请设置它们，或把它们写入文件。</translation>
    </message>
    <message>
      <source>The values of {0} are those of a captured run.</source>
      <translation>{0} 的值来自一次捕获的运行。</translation>
    </message>
    <message>
      <source>The values of {0} are those of the first call in {1}.</source>
      <translation>{0} 的值来自 {1} 中的第一次调用。</translation>
    </message>
    <message>
      <source>The values that it needs of `{0}` are loaded at once, before the loop.</source>
      <translation>它所需的 `{0}` 的值在循环之前一次加载。</translation>
    </message>
    <message>
      <source>The values that it needs of `{0}` come with the loop's stages.</source>
      <translation>它所需的 `{0}` 的值随循环的各级一起加载。</translation>
    </message>
    <message>
      <source>The values that were tried</source>
      <translation>已尝试的值</translation>
    </message>
    <message>
      <source>The values to try</source>
      <translation>要尝试的值</translation>
    </message>
    <message>
      <source>The vector `base`, `base + stride` and so on, to index with.</source>
      <translation>由 `base`、`base + stride` 等组成的向量，用于索引。</translation>
    </message>
    <message>
      <source>The wait of {0} on line {1} is for phase {2} of `{3}`, but can run before phase {4} has completed, and would then pass at once. Wait for each phase in turn.</source>
      <translation>{0} 在第 {1} 行等待的是 `{3}` 的阶段 {2}，但它可能在阶段 {4} 完成之前执行，从而立即通过。请依次等待每个阶段。</translation>
    </message>
    <message>
      <source>The warps wait here for `{0}`, with too little else in flight. Use more stages, or larger loads.</source>
      <translation>各 warp 在此等待 `{0}`，而其他在途的工作太少。请使用更多的级数或更大的加载。</translation>
    </message>
    <message>
      <source>The warps wait here for memory.</source>
      <translation>各 warp 在此等待内存。</translation>
    </message>
    <message>
      <source>The weights stay packed, two to a byte, until they are on chip. There they are scaled to float16 in registers, just before the multiply.</source>
      <translation>权重在到达片上之前一直保持打包，每字节两个。在乘法之前，它们才在寄存器中被缩放为 float16。</translation>
    </message>
    <message>
      <source>The wgmma of line {0} has no wgmma.fence before it.</source>
      <translation>第 {0} 行的 wgmma 之前没有 wgmma.fence。</translation>
    </message>
    <message>
      <source>The wgmma of line {0} uses the registers of `{1}` while that of line {2} may still be at work on them. Wait for it first.</source>
      <translation>第 {0} 行的 wgmma 使用了 `{1}` 的寄存器，而第 {2} 行的 wgmma 可能仍在使用它们。请先等待它完成。</translation>
    </message>
    <message>
      <source>The wgmma of line {0} uses the registers of `{1}` with no wgmma.fence after their use on line {2}.</source>
      <translation>第 {0} 行的 wgmma 使用了 `{1}` 的寄存器，但在第 {2} 行使用它们之后没有 wgmma.fence。</translation>
    </message>
    <message>
      <source>The width is known only at launch. One pass keeps a running maximum and sum, a chunk at a time, and a second writes the result.</source>
      <translation>行宽只有在启动时才可知。第一遍逐段维护最大值与总和，第二遍写出结果。</translation>
    </message>
    <message>
      <source>The window must reopen for this, and unsaved text could not be copied to disk. Save your files first.</source>
      <translation>这需要重新打开窗口，但未保存的文本无法复制到磁盘。请先保存文件。</translation>
    </message>
    <message>
      <source>The window's state was not saved. %1</source>
      <translation>窗口状态未能保存。%1</translation>
    </message>
    <message>
      <source>The winner is `%1`, for `%2` as it was when the search began.</source>
      <translation>胜出的是 `%1`，针对的是搜索开始时的 `%2`。</translation>
    </message>
    <message>
      <source>The work of a block may come from data. It is taken from the inputs of a run.</source>
      <translation>线程块的工作量可能取决于数据。此处取自一次运行的输入。</translation>
    </message>
    <message>
      <source>The worker compiles this file to other code: it is from another build, or the modules that the file imports are not at the same path on its machine.</source>
      <translation>工作进程把此文件编译成了不同的代码：它来自另一次构建，或者文件导入的模块在其机器上不在相同的路径。</translation>
    </message>
    <message>
      <source>The worker could not be copied through `{0}` and started there (status {1}). The host needs room in its home folder, this machine's kind of processor, and a C library as recent. {2}</source>
      <translation>无法通过 `{0}` 复制工作进程并在那里启动（状态码 {1}）。主机的主目录需要有空间，处理器类型须与本机相同，C 库也不能比本机旧。{2}</translation>
    </message>
    <message>
      <source>The worker ended with status {0} before it answered. {1}</source>
      <translation>工作进程在应答之前以状态 {0} 结束。{1}</translation>
    </message>
    <message>
      <source>The worker is copied only over ssh. Give a launcher such as `ssh box`.</source>
      <translation>工作进程只能通过 ssh 复制。请给出 `ssh box` 这样的启动器。</translation>
    </message>
    <message>
      <source>The worker is from another version of warpglass.</source>
      <translation>工作进程来自另一个版本的 warpglass。</translation>
    </message>
    <message>
      <source>The worker met a fault of ours: {0}.</source>
      <translation>工作进程遇到了我们自身的错误：{0}。</translation>
    </message>
    <message>
      <source>The worker on {0} took no part. {1}</source>
      <translation>{0} 上的工作进程没有参与。{1}</translation>
    </message>
    <message>
      <source>The worker on {0} was lost. {1}</source>
      <translation>{0} 上的工作进程已丢失。{1}</translation>
    </message>
    <message>
      <source>The worker ran out of memory. Use smaller sizes.</source>
      <translation>工作进程内存不足。请减小尺寸。</translation>
    </message>
    <message>
      <source>The worker speaks version {0} of the protocol, and this program version {1}.</source>
      <translation>工作进程使用的协议版本是 {0}，而本程序是 {1}。</translation>
    </message>
    <message>
      <source>The worker was lost twice on it. {0}</source>
      <translation>在它上面两次失去工作进程。{0}</translation>
    </message>
    <message>
      <source>The worker was sent a request that makes no sense. Check that the launcher passes its standard input on unchanged.</source>
      <translation>工作进程收到了无法理解的请求。请确认启动器原样转发其标准输入。</translation>
    </message>
    <message>
      <source>The worker was silent for {0} s, and was stopped. Check the link to its machine; the next run starts a new one.</source>
      <translation>工作进程 {0} 秒没有响应，已被停止。请检查与其所在机器的连接；下次运行会启动新的工作进程。</translation>
    </message>
    <message>
      <source>The worker's reply makes no sense. Check that the launcher prints nothing to standard output once the worker has started.</source>
      <translation>无法理解工作进程的应答。请确认工作进程启动后，启动器不再向标准输出打印任何内容。</translation>
    </message>
    <message>
      <source>The {0} cannot run code for {1}. Choose the target {2}, or run on the simulator.</source>
      <translation>{0} 无法运行 {1} 的代码。请选择目标 {2}，或在模拟器上运行。</translation>
    </message>
    <message>
      <source>The {0} is older than {1}, the oldest target. Run on the simulator.</source>
      <translation>{0} 比最早的目标 {1} 还旧。请在模拟器上运行。</translation>
    </message>
    <message>
      <source>The {0} x {1} tile does not split evenly among {2} threads, so only {3} of them multiply.</source>
      <translation>{0} x {1} 的分块无法平均分给 {2} 个线程，因此只有 {3} 个参与乘法。</translation>
    </message>
    <message>
      <source>There are {0} names on the left, but {1} values to give them.</source>
      <translation>左边有 {0} 个名称，却有 {1} 个值要赋给它们。</translation>
    </message>
    <message>
      <source>There is a race on byte {0} of `{1}`, which holds {2}: {3}, and {4}. {5}</source>
      <translation>`{1}` 的字节 {0}（存放{2}）上存在竞争：{3}，而{4}。{5}</translation>
    </message>
    <message>
      <source>There is a race on byte {0} of `{1}`: {2}, and {3}. Each reads the whole {4} and writes it back, so one undoes the other, and no barrier can help. Give each {4} to one thread.</source>
      <translation>`{1}` 的第 {0} 字节上有竞争：{2}，而{3}。每个线程都读出整个{4}再写回，因此一个会抵消另一个，屏障对此无济于事。请把每个{4}交给一个线程。</translation>
    </message>
    <message>
      <source>There is a race on {0}: {1}, and {2}. {3}</source>
      <translation>{0}上存在竞争：{1}，而{2}。{3}</translation>
    </message>
    <message>
      <source>There is no GPU.</source>
      <translation>没有 GPU。</translation>
    </message>
    <message>
      <source>There is no NVIDIA driver here (libcuda.so.1). Install it, or reach a GPU elsewhere through a launcher such as `ssh box`.</source>
      <translation>这里没有 NVIDIA 驱动 (libcuda.so.1)。请安装它，或通过 `ssh box` 之类的启动器使用别处的 GPU。</translation>
    </message>
    <message>
      <source>There is no `warpglass-worker` to copy. Keep it in the same folder as this program.</source>
      <translation>没有可复制的 `warpglass-worker`。请把它与本程序放在同一文件夹中。</translation>
    </message>
    <message>
      <source>There is no `{0}` in this folder, or in any folder directly inside it.</source>
      <translation>这个文件夹及其直接子文件夹中都没有 `{0}`。</translation>
    </message>
    <message>
      <source>There is no `{0}`: the shape is {1}.</source>
      <translation>没有 `{0}`：形状是 {1}。</translation>
    </message>
    <message>
      <source>There is no attribute `{0}` of {1}.</source>
      <translation>{1} 没有属性 `{0}`。</translation>
    </message>
    <message>
      <source>There is no block {0}: the grid has {1}.</source>
      <translation>没有线程块 {0}：网格只有 {1} 个。</translation>
    </message>
    <message>
      <source>There is no buffer `{0}`. The buffers are {1}.</source>
      <translation>没有缓冲区 `{0}`。现有的缓冲区是 {1}。</translation>
    </message>
    <message>
      <source>There is no code to show until the kernel compiles.</source>
      <translation>内核通过编译之前，没有代码可显示。</translation>
    </message>
    <message>
      <source>There is no fact named `{0}` here. The facts are: {1}.</source>
      <translation>这里没有名为 `{0}` 的事实。可用的事实有：{1}。</translation>
    </message>
    <message>
      <source>There is no item {0} among {1}.</source>
      <translation>{1} 项之中没有第 {0} 项。</translation>
    </message>
    <message>
      <source>There is no key {0} among {1}.</source>
      <translation>{1} 之中没有键 {0}。</translation>
    </message>
    <message>
      <source>There is no lane {0} among {1}.</source>
      <translation>{1} 个分量中没有第 {0} 个。</translation>
    </message>
    <message>
      <source>There is no lesson `{0}`. Use one of {1}.</source>
      <translation>没有课程 `{0}`。请使用 {1} 之一。</translation>
    </message>
    <message>
      <source>There is no memory order `{0}`. Use relaxed, acquire, release, acq_rel or seq_cst.</source>
      <translation>没有 `{0}` 这种内存序。请使用 relaxed、acquire、release、acq_rel 或 seq_cst。</translation>
    </message>
    <message>
      <source>There is no reduction `{0}`. Use one of {1}.</source>
      <translation>没有归约 `{0}`。请使用以下之一：{1}。</translation>
    </message>
    <message>
      <source>There is no rounding mode `{0}`. Use rn, rz, ru or rd.</source>
      <translation>没有 `{0}` 这种舍入模式。请使用 rn、rz、ru 或 rd。</translation>
    </message>
    <message>
      <source>There is no rule `{0}`.</source>
      <translation>没有规则 `{0}`。</translation>
    </message>
    <message>
      <source>There is no target `{0}`.</source>
      <translation>没有目标 `{0}`。</translation>
    </message>
    <message>
      <source>There is not enough memory to read this file. Move the kernel to a file of its own.</source>
      <translation>内存不足，无法读取此文件。请把内核移到单独的文件中。</translation>
    </message>
    <message>
      <source>These are from the file's autotune configurations.</source>
      <translation>这些取值来自文件的 autotune 配置。</translation>
    </message>
    <message>
      <source>These are the smallest sizes that fail so. Double-click to compile with them.</source>
      <translation>这是同样失败的最小尺寸。双击即可用它们编译。</translation>
    </message>
    <message>
      <source>These are the usual values.</source>
      <translation>这些是常用的取值。</translation>
    </message>
    <message>
      <source>These are your values.</source>
      <translation>这些是你输入的取值。</translation>
    </message>
    <message>
      <source>These options of TileLang's own passes are not used: {0}.</source>
      <translation>未使用 TileLang 自带编译遍的这些选项：{0}。</translation>
    </message>
    <message>
      <source>These pass through global memory to the next launch, and such a buffer starts as zeros: {0}.</source>
      <translation>这些内容经全局内存传给下一次启动，此类缓冲区初始为零：{0}。</translation>
    </message>
    <message>
      <source>These values are too large, or too deeply nested, to compare.</source>
      <translation>这些值太大或嵌套太深，无法比较。</translation>
    </message>
    <message>
      <source>They are NaN or infinite.</source>
      <translation>它们是 NaN 或无穷大。</translation>
    </message>
    <message>
      <source>They are scattered.</source>
      <translation>它们零散分布。</translation>
    </message>
    <message>
      <source>They are zero, as if never written.</source>
      <translation>它们是零，像是从未被写入。</translation>
    </message>
    <message>
      <source>They lie all over it.</source>
      <translation>它们遍布整个张量。</translation>
    </message>
    <message>
      <source>They lie in {0}, and block {1} wrote them all.</source>
      <translation>它们位于{0}，全部由线程块 {1} 写入。</translation>
    </message>
    <message>
      <source>They lie in {0}.</source>
      <translation>它们位于{0}。</translation>
    </message>
    <message>
      <source>They would agree with `{0}={1}`.</source>
      <translation>若 `{0}={1}`，它们就能匹配。</translation>
    </message>
    <message>
      <source>This Machine</source>
      <translation>本机</translation>
    </message>
    <message>
      <source>This `T.Parallel` is not all that the one around it holds, so one thread runs all its iterations.</source>
      <translation>外层循环中除了这个 `T.Parallel` 还有别的语句，因此它的全部迭代由一个线程执行。</translation>
    </message>
    <message>
      <source>This `if` needs a `reply` after it.</source>
      <translation>这个 `if` 后面需要一个 `reply`。</translation>
    </message>
    <message>
      <source>This `while` loop is still being run by {0} when the simulator gives up. Check that its condition becomes false. A loop that waits for a later block cannot end here.</source>
      <translation>模拟器放弃时，{0} 仍在执行此 `while` 循环。请确认其条件会变为假。等待后续线程块的循环在这里无法结束。</translation>
    </message>
    <message>
      <source>This `{0}` closes nothing.</source>
      <translation>这个 `{0}` 没有对应的左括号。</translation>
    </message>
    <message>
      <source>This `{0}` does not match the `{1}` on line {2}.</source>
      <translation>这个 `{0}` 与第 {2} 行的 `{1}` 不匹配。</translation>
    </message>
    <message>
      <source>This `{0}` is never closed.</source>
      <translation>这个 `{0}` 没有闭合。</translation>
    </message>
    <message>
      <source>This answer is a constant. Write it with the compiler's facts, so that it stays true.</source>
      <translation>这个答案是常量。请用编译器的事实来写，它才能一直正确。</translation>
    </message>
    <message>
      <source>This assertion fails in {0}.</source>
      <translation>此断言在{0} 中不成立。</translation>
    </message>
    <message>
      <source>This assertion fails in {0}: {1}</source>
      <translation>此断言在{0} 中不成立：{1}</translation>
    </message>
    <message>
      <source>This assertion fails with these parameters.</source>
      <translation>在这些参数下此断言不成立。</translation>
    </message>
    <message>
      <source>This assertion fails: {0}</source>
      <translation>此断言不成立：{0}</translation>
    </message>
    <message>
      <source>This assertion is not checked: its condition is not known at compile time.</source>
      <translation>未检查此断言：其条件在编译期未知。</translation>
    </message>
    <message>
      <source>This block has no race, deadlock, overrun or uninitialised read.</source>
      <translation>此线程块没有竞争、死锁、越界或未初始化读取。</translation>
    </message>
    <message>
      <source>This block has no such element of `{0}`.</source>
      <translation>此线程块没有 `{0}` 的这个元素。</translation>
    </message>
    <message>
      <source>This block's index along an axis.</source>
      <translation>本线程块沿某个轴的索引。</translation>
    </message>
    <message>
      <source>This block's part of `{0}`, which other blocks may update too</source>
      <translation>本线程块所负责的那部分 `{0}`，其他线程块也可能更新它</translation>
    </message>
    <message>
      <source>This block's place in its cluster.</source>
      <translation>本线程块在簇中的序号。</translation>
    </message>
    <message>
      <source>This block's three indices.</source>
      <translation>本线程块的三个索引。</translation>
    </message>
    <message>
      <source>This buffer could not be drawn: %1</source>
      <translation>无法绘制此缓冲区：%1</translation>
    </message>
    <message>
      <source>This chains more than {0} operations. Name some of its parts.</source>
      <translation>这里串联了超过 {0} 个运算。请为其中一些部分命名。</translation>
    </message>
    <message>
      <source>This changes a Python object once, at compile time, whatever the device's loop or branch around it does. Keep the values in `T.alloc_var` or `T.alloc_local`.</source>
      <translation>无论外层的设备循环或分支如何执行，这里都只在编译时修改一次 Python 对象。请把值放在 `T.alloc_var` 或 `T.alloc_local` 中。</translation>
    </message>
    <message>
      <source>This cluster's index along an axis.</source>
      <translation>本簇沿某个轴的索引。</translation>
    </message>
    <message>
      <source>This comment never ends.</source>
      <translation>这条注释没有结束。</translation>
    </message>
    <message>
      <source>This condition is known only at launch, so it must stand inside `with T.Kernel(...)`.</source>
      <translation>此条件只有在启动时才可知，因此必须位于 `with T.Kernel(...)` 之内。</translation>
    </message>
    <message>
      <source>This copy does not use the widest access: {0}.</source>
      <translation>此复制没有使用最宽的访问：{0}。</translation>
    </message>
    <message>
      <source>This copy does not use {0}: {1}.</source>
      <translation>此复制没有使用 {0}：{1}。</translation>
    </message>
    <message>
      <source>This copy is not issued ahead of its iteration: {0}.</source>
      <translation>此复制没有在其迭代之前提前发出：{0}。</translation>
    </message>
    <message>
      <source>This costs {0}% of {1}. {2}</source>
      <translation>这耗去{1}的 {0}%。{2}</translation>
    </message>
    <message>
      <source>This deletes `{0}` at compile time, whatever the device's loop or branch around it does. Use another name for the new value.</source>
      <translation>无论外层的设备循环或分支如何执行，这里都会在编译时删除 `{0}`。请给新值另起一个名字。</translation>
    </message>
    <message>
      <source>This divides by `{0}`, which is 0. Give it another value.</source>
      <translation>这里除以 `{0}`，而它是 0。请给它别的值。</translation>
    </message>
    <message>
      <source>This divides by zero.</source>
      <translation>这里除以了零。</translation>
    </message>
    <message>
      <source>This expression has more than {0} operations. Build it in a loop on the device.</source>
      <translation>此表达式的运算超过 {0} 个。请在设备上用循环来计算。</translation>
    </message>
    <message>
      <source>This file has no kernel. Write a top-level function that holds `with T.Kernel(...)`.</source>
      <translation>此文件没有内核。请编写一个含有 `with T.Kernel(...)` 的顶层函数。</translation>
    </message>
    <message>
      <source>This folder is not there.</source>
      <translation>这个文件夹不存在。</translation>
    </message>
    <message>
      <source>This formula divides by {0}.</source>
      <translation>这个公式的除数是 {0}。</translation>
    </message>
    <message>
      <source>This gemm uses mma.sync, not the faster wgmma: {0}. {1}.</source>
      <translation>此 gemm 使用 mma.sync，而不是更快的 wgmma：{0}。{1}。</translation>
    </message>
    <message>
      <source>This gemm uses mma.sync, not the faster {0}: {1}.</source>
      <translation>此 gemm 使用 mma.sync，而不是更快的 {0}：{1}。</translation>
    </message>
    <message>
      <source>This gemm uses wgmmas only {0} wide, not a wider one: {1}. {2}.</source>
      <translation>此 gemm 使用的 wgmma 宽度只有 {0}，而不是更宽的：{1}。{2}。</translation>
    </message>
    <message>
      <source>This gemm's tile is {0} x {1} x {2}, but an on-chip tile cannot be empty.</source>
      <translation>此 gemm 的分块是 {0} x {1} x {2}，但片上分块不能为空。</translation>
    </message>
    <message>
      <source>This gives the tensor `{0}` no values. Write a list such as `[0, 64]`, `range(start, stop, step)`, `permutation(count)`, `randint(low, high)` or `uniform(low, high)`, with numbers or the names of parameters.</source>
      <translation>这没有给张量 `{0}` 任何值。请写 `[0, 64]` 这样的列表，或 `range(start, stop, step)`、`permutation(count)`、`randint(low, high)`、`uniform(low, high)`，其中可用数字或参数名。</translation>
    </message>
    <message>
      <source>This index counts from the end of `{0}` only because the grid has one block. With more, it lies outside in the first. Guard it with an `if`, or add the axis's length.</source>
      <translation>此索引从 `{0}` 的末尾算起，只是因为网格只有一个线程块。线程块更多时，它在第一个线程块中越界。请用 `if` 保护它，或加上该轴的长度。</translation>
    </message>
    <message>
      <source>This instruction has only been assembled and simulated, not run on hardware.</source>
      <translation>此指令只经过汇编和模拟，未在硬件上运行。</translation>
    </message>
    <message>
      <source>This instruction needs a GPU that runs {0}, and the {1} has compute capability {2}.{3}.</source>
      <translation>此指令需要能运行 {0} 的 GPU，而 {1} 的计算能力是 {2}.{3}。</translation>
    </message>
    <message>
      <source>This instruction takes no descriptor. Those of wgmma and tcgen05.mma do.</source>
      <translation>此指令不使用描述符。wgmma 和 tcgen05.mma 的指令才使用。</translation>
    </message>
    <message>
      <source>This is a fault of ours; please report it with the file and the command: {0}.</source>
      <translation>这是我们的故障，请连同文件和命令一起报告：{0}。</translation>
    </message>
    <message>
      <source>This is nested more than {0} deep.</source>
      <translation>此处嵌套超过 {0} 层。</translation>
    </message>
    <message>
      <source>This is nested more than {0} deep. Name some of its parts.</source>
      <translation>这里的嵌套超过了 {0} 层。请为其中一些部分命名。</translation>
    </message>
    <message>
      <source>This is not a linear layout: in Triton every extent is a power of two, with no padding, and each bit of an index moves an element by an XOR.</source>
      <translation>这不是线性布局：在 Triton 中每个维度的大小都是 2 的幂，没有填充，且下标的每一位都通过异或来移动元素。</translation>
    </message>
    <message>
      <source>This is the moment</source>
      <translation>就是这一刻</translation>
    </message>
    <message>
      <source>This is the true ceiling, which TileLang's formula misses for a negative divisor. Negate both operands.</source>
      <translation>这里是真正的向上取整，而除数为负时 TileLang 的公式得不到它。请把两个操作数都取负。</translation>
    </message>
    <message>
      <source>This kernel has no tile operations, so there was no instruction to choose.</source>
      <translation>此内核没有分块操作，因此无需选择指令。</translation>
    </message>
    <message>
      <source>This kernel needs {0} bytes of shared memory ({1}), and a block on {2} has {3}.</source>
      <translation>此内核需要 {0} 字节共享内存（{1}），而 {2} 上的线程块只有 {3} 字节。</translation>
    </message>
    <message>
      <source>This kernel's arguments are in its launch. Choose Kernel &gt; Edit the Launch.</source>
      <translation>此内核的参数在它的启动配置中。请选择“内核 &gt; 编辑启动配置”。</translation>
    </message>
    <message>
      <source>This kind of assignment takes one target. Give each a line of its own.</source>
      <translation>这种赋值只接受一个目标。请每个目标单独写一行。</translation>
    </message>
    <message>
      <source>This lane is not used.</source>
      <translation>此 lane 未被使用。</translation>
    </message>
    <message>
      <source>This layout gives `{0}` to thread {1}, but only {2} threads use the fragment. Keep its threads below {2}.</source>
      <translation>此布局把 `{0}` 分给线程 {1}，但只有 {2} 个线程使用该片段。请让线程编号小于 {2}。</translation>
    </message>
    <message>
      <source>This layout has the shape {0}, but `{1}` has the shape {2}. Make it over `{1}.shape`.</source>
      <translation>此布局的形状是 {0}，但 `{1}` 的形状是 {2}。请按 `{1}.shape` 创建它。</translation>
    </message>
    <message>
      <source>This layout has {0} threads of {1} values each. At most {2} values are drawn.</source>
      <translation>这个布局有 {0} 个线程，每个 {1} 个值。最多只能画 {2} 个值。</translation>
    </message>
    <message>
      <source>This layout is not a sum of strides, under at most one swizzle, so it is not written for {0}.</source>
      <translation>这个布局不是步长之和（至多再加一个 swizzle），所以无法写成 {0} 的形式。</translation>
    </message>
    <message>
      <source>This layout is not used for `{0}`: a fragment takes a `T.Fragment`, and shared memory a `T.Layout` or a named swizzle.</source>
      <translation>此布局未用于 `{0}`：片段接受 `T.Fragment`，共享内存接受 `T.Layout` 或具名的 swizzle。</translation>
    </message>
    <message>
      <source>This layout names value {0} of thread {1}. Both count from 0, and a block has at most {2} threads.</source>
      <translation>这个布局用到了线程 {1} 的第 {0} 个值。两者都从 0 数起，且一个线程块最多有 {2} 个线程。</translation>
    </message>
    <message>
      <source>This layout puts `{0}` and `{1}` in the same place. Give each element a place of its own.</source>
      <translation>此布局把 `{0}` 和 `{1}` 放在了同一位置。请让每个元素各有自己的位置。</translation>
    </message>
    <message>
      <source>This layout puts `{0}` at offset {1}. Offsets from 0 to {2} are drawn.</source>
      <translation>这个布局把 `{0}` 放在偏移 {1}。只能画出 0 到 {2} 的偏移。</translation>
    </message>
    <message>
      <source>This layout spans several blocks. Only one block's layout is drawn.</source>
      <translation>这个布局跨越多个线程块。只能画出一个线程块的布局。</translation>
    </message>
    <message>
      <source>This lesson needs the page's script, which is switched off.</source>
      <translation>这节课需要网页的脚本，但脚本已被关闭。</translation>
    </message>
    <message>
      <source>This line does nothing. Is a call, a `for` or a `with` missing?</source>
      <translation>这一行没有任何作用。是否漏了调用、`for` 或 `with`？</translation>
    </message>
    <message>
      <source>This line is indented, but no block starts here. Align it with the line above.</source>
      <translation>此行有缩进，但这里没有开始任何代码块。请与上一行对齐。</translation>
    </message>
    <message>
      <source>This line is indented, but there is no field above it to continue.</source>
      <translation>这一行有缩进，但上面没有可以延续的字段。</translation>
    </message>
    <message>
      <source>This line makes a NaN out of numbers, as inf - inf, 0 * inf, 0 / 0 and a root or a logarithm of a negative number do. It reaches {0} of the values of `{1}`.</source>
      <translation>这一行从普通数值产生了 NaN，就像 inf - inf、0 * inf、0 / 0 以及负数的根或对数那样。它传到了 `{1}` 的 {0} 个值。</translation>
    </message>
    <message>
      <source>This line takes {0}% of {1}. {2}</source>
      <translation>此行占{1}的 {0}%。{2}</translation>
    </message>
    <message>
      <source>This line's indentation matches no block above it. Indent it as its neighbours are, with the same tabs or spaces.</source>
      <translation>此行的缩进与上方任何代码块都不匹配。请用相同的制表符或空格，使它与相邻的行对齐。</translation>
    </message>
    <message>
      <source>This loop has more than {0} iterations in one block. Spread it over a grid.</source>
      <translation>此循环在一个线程块中的迭代超过 {0} 次。请把它分摊到网格上。</translation>
    </message>
    <message>
      <source>This loop has {0} axes. Give it one name for each.</source>
      <translation>此循环有 {0} 个轴。请为每个轴给出一个名称。</translation>
    </message>
    <message>
      <source>This loop is still being run by {0} when the simulator gives up. Check that it ends. A loop that waits for a later block cannot end here.</source>
      <translation>模拟器放弃时，{0}仍在执行这个循环。请检查它能否结束。等待后续线程块的循环在这里无法结束。</translation>
    </message>
    <message>
      <source>This loop is still going after {0} iterations. Check that its condition can become false, or run a smaller problem.</source>
      <translation>此循环在 {0} 次迭代后仍未结束。请确认其条件能变为假，或运行更小的问题。</translation>
    </message>
    <message>
      <source>This loop is unrolled at compile time, so a condition on the device cannot end it. Loop over `T.serial`.</source>
      <translation>此循环在编译期展开，因此设备上的条件无法结束它。请改用 `T.serial` 循环。</translation>
    </message>
    <message>
      <source>This loop moves `{0}` one value at a time: its values are not proven to be neighbours that start on an aligned address.</source>
      <translation>此循环一次只搬运 `{0}` 的一个值：无法证明这些值彼此相邻且从对齐的地址开始。</translation>
    </message>
    <message>
      <source>This loop runs without its {0} stages: {1}.</source>
      <translation>此循环运行时没有使用它的 {0} 级流水线：{1}。</translation>
    </message>
    <message>
      <source>This multiply needs {0} rows of {1} scales, counting from `k_start`, but `{2}` has {3} rows of {4}.</source>
      <translation>从 `k_start` 算起，此乘法需要 {0} 行、每行 {1} 个缩放因子，但 `{2}` 有 {3} 行、每行 {4} 个。</translation>
    </message>
    <message>
      <source>This must be a whole number up to {0}.</source>
      <translation>这里必须是不超过 {0} 的整数。</translation>
    </message>
    <message>
      <source>This names the block of rank {0}, but the cluster has {1} blocks.</source>
      <translation>这里指定了序号为 {0} 的线程块，但簇只有 {1} 个线程块。</translation>
    </message>
    <message>
      <source>This needs `{0}`, which only running Python could give, and the file is never run. Write the value in the file, or make it a parameter.</source>
      <translation>这里需要 `{0}`，它只有运行 Python 才能得到，而文件从不会被运行。请把值写在文件中，或将其设为参数。</translation>
    </message>
    <message>
      <source>This needs a buffer, a slice or an element of one, not {0}.</source>
      <translation>这里需要缓冲区、其切片或其元素，而不是 {0}。</translation>
    </message>
    <message>
      <source>This needs one barrier of `T.alloc_barrier`, not {0}.</source>
      <translation>这里需要 `T.alloc_barrier` 的一个屏障，而不是 {0}。</translation>
    </message>
    <message>
      <source>This needs one number, but is given {0}. Take an element, in a `T.Parallel` loop to work on all of them.</source>
      <translation>这里需要单个数，得到的却是{0}。请取其中一个元素；要处理全部元素，请放在 `T.Parallel` 循环中。</translation>
    </message>
    <message>
      <source>This needs {0} at compile time, but {1} is known only when the kernel runs.</source>
      <translation>这里需要在编译期得到{0}，但 {1} 只有在内核运行时才可知。</translation>
    </message>
    <message>
      <source>This needs {0}, not {1}.</source>
      <translation>这里需要{0}，而不是 {1}。</translation>
    </message>
    <message>
      <source>This operand must be in global memory, but that of {0} is in `{1}`.</source>
      <translation>这个操作数必须在全局内存中，而{0}的操作数在 `{1}` 中。</translation>
    </message>
    <message>
      <source>This operand must be in shared memory, but that of {0} is in `{1}`.</source>
      <translation>这个操作数必须在共享内存中，而{0}的操作数在 `{1}` 中。</translation>
    </message>
    <message>
      <source>This operand's shape is {0}, but must be known at compile time and not empty. Use a tile of a fixed size.</source>
      <translation>此操作数的形状是 {0}，但它必须在编译期已知且非空。请使用固定大小的分块。</translation>
    </message>
    <message>
      <source>This order is not used: blocks run in tile groups of rows.</source>
      <translation>未使用此顺序：线程块按行分组分配。</translation>
    </message>
    <message>
      <source>This page has no compiler, and knows only some edits. Yours may be right: compare it with Show Me, or try it in warpglass.</source>
      <translation>这个网页没有编译器，只认得一部分改法。你的改法也可能是对的：请与答案对照，或在 warpglass 中试一试。</translation>
    </message>
    <message>
      <source>This parallel loop has {0} iterations in one block, and the limit is {1}. Split it over the grid.</source>
      <translation>此并行循环在一个线程块中有 {0} 次迭代，而上限是 {1}。请把它分摊到网格上。</translation>
    </message>
    <message>
      <source>This pass leaves no IR to print.</source>
      <translation>这一遍没有可打印的 IR。</translation>
    </message>
    <message>
      <source>This project does not define it.</source>
      <translation>本项目中没有它的定义。</translation>
    </message>
    <message>
      <source>This races if an index comes twice in `{0}`. Use an atomic, or if the indices are always distinct, say so in a comment: `{1}`.</source>
      <translation>如果某个索引在 `{0}` 中出现两次，这里就有数据竞争。请使用原子操作；如果索引总是互不相同，请在注释中说明：`{1}`。</translation>
    </message>
    <message>
      <source>This reaches index {0} on axis {1} of `{2}`, which runs from 0 to {3}. Guard the access, or enlarge the buffer.</source>
      <translation>这里访问到 `{2}` 的轴 {1} 上的索引 {0}，而该轴的范围是 0 到 {3}。请为访问加上条件，或增大缓冲区。</translation>
    </message>
    <message>
      <source>This release of Triton passes its arguments in a way that we do not know.</source>
      <translation>这个版本的 Triton 以我们不了解的方式传递参数。</translation>
    </message>
    <message>
      <source>This row has no probe, and no kernel can stand in. {0}</source>
      <translation>此条目没有探测程序，也没有内核可以代替。{0}</translation>
    </message>
    <message>
      <source>This runs on the device, so it must stand inside `with T.Kernel(...)`.</source>
      <translation>这段代码在设备上运行，因此必须位于 `with T.Kernel(...)` 之内。</translation>
    </message>
    <message>
      <source>This runs the kernel's function in Python, with the imports and definitions that it uses.</source>
      <translation>这会在 Python 中运行内核的函数，以及它用到的导入和定义。</translation>
    </message>
    <message>
      <source>This runs your program in `%1`. It keeps the PTX and the launch of each Triton and TileLang kernel that is called, and the values that a TileLang kernel is given.</source>
      <translation>这会在 `%1` 中运行你的程序。它保存被调用的每个 Triton 和 TileLang 内核的 PTX 和启动配置，以及传给 TileLang 内核的值。</translation>
    </message>
    <message>
      <source>This slice of `{0}` ends before it starts. Put the smaller position first.</source>
      <translation>`{0}` 的这个切片终点在起点之前。请把较小的位置写在前面。</translation>
    </message>
    <message>
      <source>This slice takes elements {0} to {1} along axis {2} of `{3}`, which has only {4}. Shorten it, or enlarge `{3}`.</source>
      <translation>此切片取 `{3}` 的轴 {2} 上第 {0} 到 {1} 个元素，但该轴只有 {4} 个。请缩短切片，或增大 `{3}`。</translation>
    </message>
    <message>
      <source>This step changes a setting, which a page cannot do. Decide what you would change, then press Show Me.</source>
      <translation>这一步要更改设置，而网页做不到。想好你会改什么，然后点“看答案”。</translation>
    </message>
    <message>
      <source>This step has a formula, and no `kernel` to ask it of.</source>
      <translation>这一步含有公式，却没有可供查询的 `kernel`。</translation>
    </message>
    <message>
      <source>This step of the lesson is broken</source>
      <translation>课程的这一步有错</translation>
    </message>
    <message>
      <source>This string is never closed. End it with {0}.</source>
      <translation>此字符串没有闭合。请用 {0} 结束它。</translation>
    </message>
    <message>
      <source>This string never ends.</source>
      <translation>这个字符串没有结束。</translation>
    </message>
    <message>
      <source>This swizzle needs rows that are a multiple of {0} bytes, and `{1}` has the shape {2}. Use `make_swizzled_layout`.</source>
      <translation>此 swizzle 要求每行为 {0} 字节的倍数，而 `{1}` 的形状是 {2}。请使用 `make_swizzled_layout`。</translation>
    </message>
    <message>
      <source>This takes {0} from `{1}`, but gives it to {2} of `{3}`. Slice them to one shape.</source>
      <translation>这里从 `{1}` 取出 {0}，却要放入 `{3}` 的 {2}。请把两者切成相同的形状。</translation>
    </message>
    <message>
      <source>This tensor has {0} axes, but {1} strides. Give one for each.</source>
      <translation>此张量有 {0} 个轴，却有 {1} 个步幅。请为每个轴各给一个。</translation>
    </message>
    <message>
      <source>This thread's index along an axis.</source>
      <translation>本线程沿某个轴的索引。</translation>
    </message>
    <message>
      <source>This thread's index along the axis named as in `threadIdx.x`, as a value or as a loop.</source>
      <translation>本线程沿形如 `threadIdx.x` 的轴的索引，可作为值或循环。</translation>
    </message>
    <message>
      <source>This thread's place in its warp.</source>
      <translation>本线程在其 warp 中的位置。</translation>
    </message>
    <message>
      <source>This thread's three indices.</source>
      <translation>本线程的三个索引。</translation>
    </message>
    <message>
      <source>This thread's warp.</source>
      <translation>本线程所在的 warp。</translation>
    </message>
    <message>
      <source>This thread's warpgroup.</source>
      <translation>本线程所在的 warpgroup。</translation>
    </message>
    <message>
      <source>This tile starts before `{0}` and reaches into it, so its first elements lie outside. TileLang starts it from the end of `{0}` instead. Use a `T.Parallel` loop.</source>
      <translation>此分块从 `{0}` 之前开始并伸入其中，因此最前面的元素在界外。TileLang 则会从 `{0}` 的末尾算起。请使用 `T.Parallel` 循环。</translation>
    </message>
    <message>
      <source>This uses `{0}` outside the block that gave it its value. Keep the value in a `T.alloc_var`.</source>
      <translation>这里在给 `{0}` 赋值的代码块之外使用了它。请把值保存在 `T.alloc_var` 中。</translation>
    </message>
    <message>
      <source>This waits for {0} threads, but stands where {1} run together. Choose the warps with `T.ws` or a range of the thread index.</source>
      <translation>此处等待 {0} 个线程，但这里有 {1} 个线程一起运行。请用 `T.ws` 或线程索引的范围来选择 warp。</translation>
    </message>
    <message>
      <source>This warpglass reads lessons of formats 1 and 2, not {0}.</source>
      <translation>这个 warpglass 读取格式 1 和 2 的课程，而不是 {0}。</translation>
    </message>
    <message>
      <source>Thread</source>
      <translation>线程</translation>
    </message>
    <message>
      <source>Thread {0} does not leave this loop, so the checked run ended itself. Check the loop's condition.</source>
      <translation>线程 {0} 一直没有离开此循环，因此带检查的运行自行结束了。请检查循环条件。</translation>
    </message>
    <message>
      <source>Thread {0} is to print this, but the block has only {1}.</source>
      <translation>这里要由线程 {0} 打印，但线程块只有 {1} 个线程。</translation>
    </message>
    <message>
      <source>Thread {0} reaches this line, but its lane is not in `mask`. Add it, or keep it out with an `if`.</source>
      <translation>线程 {0} 到达了这一行，但它的 lane 不在 `mask` 中。请加上它，或用 `if` 把它排除。</translation>
    </message>
    <message>
      <source>Thread {0} waits here for phase {1} of barrier `{2}`[{3}], which never completes, so the checked run ended itself. Run on the simulator to see which arrivals are missing.</source>
      <translation>线程 {0} 在此等待屏障 `{2}`[{3}] 的阶段 {1}，而该阶段永远不会完成，因此带检查的运行自行结束了。请在模拟器上运行，查看缺少哪些到达。</translation>
    </message>
    <message>
      <source>Thread {0} waits here for thread {1} of its warp, which does not come. Let all lanes reach this line, or name those that do in `mask`.</source>
      <translation>线程 {0} 在这里等待同一 warp 的线程 {1}，但后者不会到来。请让所有 lane 到达这一行，或在 `mask` 中列出会到达的那些。</translation>
    </message>
    <message>
      <source>Threads</source>
      <translation>线程</translation>
    </message>
    <message>
      <source>Threads arrive at that barrier here.</source>
      <translation>线程在此处到达该屏障。</translation>
    </message>
    <message>
      <source>Threads cannot be proven to own whole bytes of `{0}` here, so each {1} value is stored by an atomic update of its word. Runs that start on a byte boundary are stored directly.</source>
      <translation>这里无法证明各线程拥有 `{0}` 的完整字节，因此每个 {1} 值都通过对其所在字的原子更新来存储。从字节边界开始的连续段会直接存储。</translation>
    </message>
    <message>
      <source>Threads may take different ways through this statement, and it holds a T.sync_threads, which hangs unless all of them reach it. Move the barrier out.</source>
      <translation>各线程在此语句中可能走不同的路径，而其中含有 T.sync_threads，除非所有线程都到达它，否则会挂起。请把屏障移出来。</translation>
    </message>
    <message>
      <source>Threads may take different ways through this statement, so no barrier can order their accesses to `{0}` within it. A run on the simulator shows whether they race.</source>
      <translation>各线程在此语句中可能走不同的路径，因此没有屏障能为它们在其中对 `{0}` 的访问排序。在模拟器上运行可以看出它们是否竞争。</translation>
    </message>
    <message>
      <source>Threads race</source>
      <translation>线程之间存在竞争</translation>
    </message>
    <message>
      <source>Threads {0} to {1} wait forever at barrier {2}: it has {3} of {4} arrivals, and no other thread can go on. Give each wait its arrivals.</source>
      <translation>线程 {0} 到 {1} 在屏障 {2} 处永远等待：它只有 {4} 次到达中的 {3} 次，且没有其他线程能继续。请为每次等待提供足够的到达。</translation>
    </message>
    <message>
      <source>Threads {0} to {1} wait forever at the barrier `{2}`: its phase {3} has {4} of {5} arrivals, and no other thread can go on. Wait only for a phase that some thread will complete.</source>
      <translation>线程 {0} 到 {1} 在屏障 `{2}` 处永远等待：其阶段 {3} 已有 {4} / {5} 次到达，且没有其他线程能继续。请只等待会由某个线程完成的阶段。</translation>
    </message>
    <message>
      <source>Tile</source>
      <translation>分块</translation>
    </message>
    <message>
      <source>TileLang drops a cast to the {0} that a value already has, and goes on with bits that the cast cuts off here. Put the value in a `T.alloc_var` first.</source>
      <translation>值已经是 {0} 时，TileLang 会丢弃这次类型转换，并继续使用在这里被截掉的位。请先把这个值放进 `T.alloc_var`。</translation>
    </message>
    <message>
      <source>TileLang gives the pipelined loads to a producer that misses this sync, which then does not wait for the grid. Set `TL_DISABLE_WARP_SPECIALIZED` in `pass_configs`.</source>
      <translation>TileLang 把流水线加载交给一个不参加此同步的生产者，于是同步不会等待整个网格。请在 `pass_configs` 中设置 `TL_DISABLE_WARP_SPECIALIZED`。</translation>
    </message>
    <message>
      <source>TileLang names no line of this file for these.</source>
      <translation>TileLang 没有为这些指令指出此文件中的行。</translation>
    </message>
    <message>
      <source>Tiles are taken in groups {0} wide, so that blocks that run together find each other's loads in L2.</source>
      <translation>tile 按宽度为 {0} 的组依次处理，使同时运行的线程块能在 L2 中找到彼此加载的数据。</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>耗时</translation>
    </message>
    <message>
      <source>Time at Most %1</source>
      <translation>至多计时 %1 个</translation>
    </message>
    <message>
      <source>Time by line</source>
      <translation>各行耗时</translation>
    </message>
    <message>
      <source>Time is counted in instructions, not in cycles.
Click or drag to go to a moment. Ctrl and the wheel zoom.</source>
      <translation>时间以指令数计，而不是周期数。
单击或拖动可转到某一时刻。Ctrl+滚轮可缩放。</translation>
    </message>
    <message>
      <source>Time the Best Quarter</source>
      <translation>为最好的四分之一计时</translation>
    </message>
    <message>
      <source>Timed briefly. A hot GPU is slower.</source>
      <translation>只作了短时计时。GPU 变热后会更慢。</translation>
    </message>
    <message>
      <source>Timeline</source>
      <translation>时间线</translation>
    </message>
    <message>
      <source>Timeline of one block</source>
      <translation>一个线程块的时间线</translation>
    </message>
    <message>
      <source>Times of the latest runs</source>
      <translation>最近几次运行的耗时</translation>
    </message>
    <message>
      <source>Timing on the GPU</source>
      <translation>正在 GPU 上计时</translation>
    </message>
    <message>
      <source>To check its values, choose a file or a function under Inputs.</source>
      <translation>要检查它的值，请在“输入”中选择文件或函数。</translation>
    </message>
    <message>
      <source>To compare results, run every block of both.</source>
      <translation>要比较结果，请运行两者的所有线程块。</translation>
    </message>
    <message>
      <source>To compare times, run on a GPU before pinning.</source>
      <translation>要比较耗时，请在固定之前先在 GPU 上运行。</translation>
    </message>
    <message>
      <source>To run only some of the source's blocks, the kernel was compiled without `split-k` and `even-tiles`.</source>
      <translation>为了只运行源码中的部分线程块，编译此内核时未使用 `split-k` 和 `even-tiles`。</translation>
    </message>
    <message>
      <source>Toggle Co&amp;mment</source>
      <translation>切换注释(&amp;M)</translation>
    </message>
    <message>
      <source>Toggle the Break&amp;point</source>
      <translation>切换断点(&amp;P)</translation>
    </message>
    <message>
      <source>Tolerance</source>
      <translation>容差</translation>
    </message>
    <message>
      <source>Too old for any target</source>
      <translation>太旧，不支持任何目标</translation>
    </message>
    <message>
      <source>Toolbar</source>
      <translation>工具栏</translation>
    </message>
    <message>
      <source>Top-k</source>
      <translation>Top-k</translation>
    </message>
    <message>
      <source>Traced %1 for %2 in %3</source>
      <translation>已为 %2 跟踪 %1，用时 %3</translation>
    </message>
    <message>
      <source>Transposed</source>
      <translation>转置</translation>
    </message>
    <message>
      <source>Transposes an 8-bit operand on chip, so that wgmma can read it.</source>
      <translation>在片上转置 8 位操作数，使 wgmma 能读取它。</translation>
    </message>
    <message>
      <source>Tried {0} of at most {1}, pruned {2}</source>
      <translation>已尝试 {0} 个（至多 {1} 个），剪除 {2} 个</translation>
    </message>
    <message>
      <source>Triton Linear Layout</source>
      <translation>Triton 线性布局</translation>
    </message>
    <message>
      <source>True in the first of each `thread_extent` threads; with 0, in the block's first thread.</source>
      <translation>在每 `thread_extent` 个线程的第一个中为真；取 0 时，在线程块的第一个线程中为真。</translation>
    </message>
    <message>
      <source>True or False</source>
      <translation>True 或 False</translation>
    </message>
    <message>
      <source>Try</source>
      <translation>尝试</translation>
    </message>
    <message>
      <source>Try Again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Try the Awkward Sizes</source>
      <translation>尝试边界尺寸</translation>
    </message>
    <message>
      <source>Trying repeated indices</source>
      <translation>正在尝试重复的索引</translation>
    </message>
    <message>
      <source>Trying {0}</source>
      <translation>正在尝试 {0}</translation>
    </message>
    <message>
      <source>Tune</source>
      <translation>调优</translation>
    </message>
    <message>
      <source>Tuning runs on a GPU. {0}</source>
      <translation>调优需要在 GPU 上运行。{0}</translation>
    </message>
    <message>
      <source>Two threads sharing a byte</source>
      <translation>两个线程共用一个字节</translation>
    </message>
    <message>
      <source>Two warps beside the producer transpose each stage of `{0}` as it lands.</source>
      <translation>生产者旁的两个 warp 在 `{0}` 的每一级到达后将其转置。</translation>
    </message>
    <message>
      <source>Type a command, or a colon and a line number</source>
      <translation>输入命令，或输入冒号和行号</translation>
    </message>
    <message>
      <source>Type a line number, then press Enter</source>
      <translation>输入行号，然后按回车键</translation>
    </message>
    <message>
      <source>Type a whole number, in digits.</source>
      <translation>请用数字输入一个整数。</translation>
    </message>
    <message>
      <source>Under `T.If`, a statement must stand in `T.Then` or `T.Else`.</source>
      <translation>在 `T.If` 之下，语句必须位于 `T.Then` 或 `T.Else` 中。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Uninitialised read</source>
      <translation>未初始化读取</translation>
    </message>
    <message>
      <source>Unpin</source>
      <translation>取消固定</translation>
    </message>
    <message>
      <source>Unsaved Changes</source>
      <translation>未保存的更改</translation>
    </message>
    <message>
      <source>Unsaved text was not recovered: its copy is damaged, or from a later version of warpglass. It stays in `%1`.</source>
      <translation>未保存的文本没有恢复：其副本已损坏，或来自更新版本的 warpglass。它仍保留在 `%1`。</translation>
    </message>
    <message>
      <source>Use It</source>
      <translation>采用</translation>
    </message>
    <message>
      <source>Use This Host</source>
      <translation>使用此主机</translation>
    </message>
    <message>
      <source>Use This Machine</source>
      <translation>使用本机</translation>
    </message>
    <message>
      <source>Use the File's %1 Configurations</source>
      <translation>使用文件中的 %1 个配置</translation>
    </message>
    <message>
      <source>Use the File's Own Values</source>
      <translation>使用文件自己的值</translation>
    </message>
    <message>
      <source>Use {0}</source>
      <translation>使用 {0}</translation>
    </message>
    <message>
      <source>Use {0} threads</source>
      <translation>使用 {0} 个线程</translation>
    </message>
    <message>
      <source>V is stored row by row, so it is not K-major for `T.gemm(p, v, out)`, and in fp8 that costs the multiply its `wgmma`.</source>
      <translation>V 按行存放，对 `T.gemm(p, v, out)` 来说不是 K 主序；在 fp8 下，这使乘法用不了 `wgmma`。</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Value {0} of thread {1} lies outside the tile of {2}. Check the tile's shape.</source>
      <translation>线程 {1} 的第 {0} 个值在 {2} 的分块之外。请检查分块的形状。</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>Values of %1</source>
      <translation>%1 的值</translation>
    </message>
    <message>
      <source>Values of the thread</source>
      <translation>线程的值</translation>
    </message>
    <message>
      <source>Values were recorded for %1.</source>
      <translation>已记录 %1 的取值。</translation>
    </message>
    <message>
      <source>Variant</source>
      <translation>变体</translation>
    </message>
    <message>
      <source>Variant chosen at launch</source>
      <translation>启动时选择的变体</translation>
    </message>
    <message>
      <source>Verdict</source>
      <translation>结论</translation>
    </message>
    <message>
      <source>Verification</source>
      <translation>验证</translation>
    </message>
    <message>
      <source>Verified on {0} as {1}: all {2} values agree with the layouts shown, over {3} placements of the operands.</source>
      <translation>已在 {0} 上以 {1} 验证：在操作数的 {3} 种放置方式下，全部 {2} 个值与所示布局一致。</translation>
    </message>
    <message>
      <source>Verified on {0} as {1}: all {2} values agree with the layouts shown.</source>
      <translation>已在 {0} 上以 {1} 验证：全部 {2} 个值与所示布局一致。</translation>
    </message>
    <message>
      <source>Verify on This Device</source>
      <translation>在此设备上验证</translation>
    </message>
    <message>
      <source>View</source>
      <translation>视图</translation>
    </message>
    <message>
      <source>View of the run</source>
      <translation>运行结果的视图</translation>
    </message>
    <message>
      <source>Views of the code</source>
      <translation>代码的视图</translation>
    </message>
    <message>
      <source>Views of the instruction</source>
      <translation>指令的视图</translation>
    </message>
    <message>
      <source>WARPGLASS_WORKER names the worker, so a copy would not be used. Unset it.</source>
      <translation>WARPGLASS_WORKER 已指定工作进程，因此副本不会被使用。请取消该变量。</translation>
    </message>
    <message>
      <source>Wait only for phases that some thread completes, and check the arrive count.</source>
      <translation>请只等待会由某个线程完成的阶段，并检查到达计数。</translation>
    </message>
    <message>
      <source>Waits for all blocks, by ending the launch and starting another; on-chip values pass through a scratch tensor.</source>
      <translation>通过结束本次启动并开始另一次来等待所有线程块；片上的值经临时张量传递。</translation>
    </message>
    <message>
      <source>Waits for all threads of all blocks of the cluster.</source>
      <translation>等待簇中所有线程块的所有线程。</translation>
    </message>
    <message>
      <source>Waits for all threads of the block or the role, or for that many at the barrier with this number.</source>
      <translation>等待线程块或角色的所有线程，或在此编号的屏障处等待指定数量的线程。</translation>
    </message>
    <message>
      <source>Waits for all threads, and gives 1 if the predicate holds in all.</source>
      <translation>等待所有线程；谓词在所有线程成立则得 1。</translation>
    </message>
    <message>
      <source>Waits for all threads, and gives 1 if the predicate holds in any.</source>
      <translation>等待所有线程；谓词在任一线程成立则得 1。</translation>
    </message>
    <message>
      <source>Waits for the block's threads, and counts those in which the predicate holds.</source>
      <translation>等待线程块的所有线程，并统计谓词成立的线程数。</translation>
    </message>
    <message>
      <source>Waits for the lanes of the mask, and orders their accesses.</source>
      <translation>等待掩码中的 lane，并为它们的访问建立顺序。</translation>
    </message>
    <message>
      <source>Waits until at most `num` groups of asynchronous copies are unfinished.</source>
      <translation>等待至未完成的异步复制不超过 `num` 组。</translation>
    </message>
    <message>
      <source>Waits until the barrier's phase with this parity has ended.</source>
      <translation>等待屏障中具有此奇偶性的阶段结束。</translation>
    </message>
    <message>
      <source>Walks a block through its share of the tiles, with `init`, `valid`, `next_tile`, `coord`, `m_idx`, `n_idx` and `current_iter`.</source>
      <translation>让线程块遍历分给它的分块，提供 `init`、`valid`、`next_tile`、`coord`、`m_idx`、`n_idx` 和 `current_iter`。</translation>
    </message>
    <message>
      <source>Warp %1 has ended.</source>
      <translation>warp %1 已结束。</translation>
    </message>
    <message>
      <source>Warp %1 is about to run line %2.</source>
      <translation>warp %1 即将运行第 %2 行。</translation>
    </message>
    <message>
      <source>Warp %1 is in line %2.</source>
      <translation>warp %1 正在运行第 %2 行。</translation>
    </message>
    <message>
      <source>Warp %1 is on line %2, %3.</source>
      <translation>warp %1 位于第 %2 行，%3。</translation>
    </message>
    <message>
      <source>Warps in step</source>
      <translation>warp 齐步运行</translation>
    </message>
    <message>
      <source>Warps one by one</source>
      <translation>warp 逐个运行</translation>
    </message>
    <message>
      <source>Warps shuffled</source>
      <translation>warp 随机运行</translation>
    </message>
    <message>
      <source>Watch, as acc[3, 5] * 2</source>
      <translation>监视，如 acc[3, 5] * 2</translation>
    </message>
    <message>
      <source>Watches</source>
      <translation>监视</translation>
    </message>
    <message>
      <source>Welcome</source>
      <translation>欢迎</translation>
    </message>
    <message>
      <source>What `{0}` is here depends on whether line {1} ran, which only the device knows, but a Python name is bound at compile time. {2}</source>
      <translation>`{0}` 在这里是什么取决于第 {1} 行是否运行过，这只有设备知道，而 Python 名字是在编译时绑定的。{2}</translation>
    </message>
    <message>
      <source>What could be gained</source>
      <translation>可以提升之处</translation>
    </message>
    <message>
      <source>What has just changed is outlined, and the rest is faded.</source>
      <translation>刚刚改变的部分带有边框，其余部分变淡。</translation>
    </message>
    <message>
      <source>What is allowed is measured from the kernel's own roundings, unless you set a tolerance.</source>
      <translation>除非你设置了容差，允许的误差由内核自身的舍入测得。</translation>
    </message>
    <message>
      <source>What moves</source>
      <translation>哪些元素要移动</translation>
    </message>
    <message>
      <source>What one instruction copies: at most {0} a side, in rows as wide as the swizzle.</source>
      <translation>一条指令复制的范围：每边至多 {0}，行宽与 swizzle 相同。</translation>
    </message>
    <message>
      <source>What the colours show</source>
      <translation>颜色表示的内容</translation>
    </message>
    <message>
      <source>What the kernel printed</source>
      <translation>内核打印的内容</translation>
    </message>
    <message>
      <source>What to compare</source>
      <translation>比较的内容</translation>
    </message>
    <message>
      <source>What {0} holds: {1}.</source>
      <translation>{0} 持有的内容：{1}。</translation>
    </message>
    <message>
      <source>Where `{0}` holds, the mask hides nothing, and a copy of the loop without it runs.</source>
      <translation>`{0}` 成立时，掩码不遮蔽任何值，此时运行不带掩码的循环副本。</translation>
    </message>
    <message>
      <source>Where each chunk of the tile lies</source>
      <translation>分块中各小块的位置</translation>
    </message>
    <message>
      <source>Where the followed warp is</source>
      <translation>所跟随的 warp 的位置</translation>
    </message>
    <message>
      <source>Where the layout comes from</source>
      <translation>布局的来源</translation>
    </message>
    <message>
      <source>Where the time goes, as estimated</source>
      <translation>时间的去向（估计）</translation>
    </message>
    <message>
      <source>Where the time goes, as measured</source>
      <translation>时间的去向（实测）</translation>
    </message>
    <message>
      <source>Where the wrong values lie</source>
      <translation>错误值的位置</translation>
    </message>
    <message>
      <source>Where to run</source>
      <translation>运行位置</translation>
    </message>
    <message>
      <source>Where to run. Auto takes the GPU if one answers, and else the simulator.</source>
      <translation>运行位置。“自动”在有 GPU 应答时使用 GPU，否则使用模拟器。</translation>
    </message>
    <message>
      <source>Whole words</source>
      <translation>全字匹配</translation>
    </message>
    <message>
      <source>Why?</source>
      <translation>为什么？</translation>
    </message>
    <message>
      <source>With a launch, the kernel can be run, checked and stepped through.</source>
      <translation>有了启动配置，就可以运行、检查和单步调试该内核。</translation>
    </message>
    <message>
      <source>With its calls inlined, the kernel has more than {0} operations. Run it on a GPU.</source>
      <translation>内联调用之后，内核有超过 {0} 个操作。请在 GPU 上运行。</translation>
    </message>
    <message>
      <source>With no swizzle, every 16-byte chunk stays where it is. {0}</source>
      <translation>没有 swizzle 时，每个 16 字节的小块都留在原处。{0}</translation>
    </message>
    <message>
      <source>With selector 0, this lane's register is not read.</source>
      <translation>选择器为 0 时，不读取此 lane 的寄存器。</translation>
    </message>
    <message>
      <source>With the values that were tried last ({0}), the compiler stops here: {1}</source>
      <translation>使用最后尝试的值（{0}）时，编译器停在这里：{1}</translation>
    </message>
    <message>
      <source>With {0}: {1}</source>
      <translation>取 {0} 时：{1}</translation>
    </message>
    <message>
      <source>Without `%1`, %2.</source>
      <translation>关闭 `%1` 后，%2。</translation>
    </message>
    <message>
      <source>Without a softmax, all earlier tokens fit in one small state. A chunk attends to itself under a mask, reads the state, and then adds to it.</source>
      <translation>没有 softmax 时，此前所有 token 都能装进一个小小的状态。每一段在掩码下对自身做注意力，读取状态，然后累加到状态上。</translation>
    </message>
    <message>
      <source>Without swizzle</source>
      <translation>关闭 swizzle</translation>
    </message>
    <message>
      <source>Without this rule</source>
      <translation>关闭此规则</translation>
    </message>
    <message>
      <source>Write a Launch…</source>
      <translation>编写启动配置…</translation>
    </message>
    <message>
      <source>Write a TileLang kernel, and see which instruction runs, which thread holds each element, and whether the result is right.</source>
      <translation>编写 TileLang 内核，看清运行的是哪条指令、每个元素由哪个线程持有，以及结果是否正确。</translation>
    </message>
    <message>
      <source>Write a Triton linear layout as lists of bases, each with a number for every axis: `register = [[0, 1], [8, 0]], lane = [[0, 2], ...], warp = []`.</source>
      <translation>请把 Triton 线性布局写成基的列表，每个基对每个轴给出一个数：`register = [[0, 1], [8, 0]], lane = [[0, 2], ...], warp = []`。</translation>
    </message>
    <message>
      <source>Write the tile's shape as `16 x 8`, not as `{0}`.</source>
      <translation>请把分块的形状写成 `16 x 8`，而不是 `{0}`。</translation>
    </message>
    <message>
      <source>Write these values into the file</source>
      <translation>把这些值写入文件</translation>
    </message>
    <message>
      <source>Write these values into the file, for all its kernels</source>
      <translation>把这些值写入文件，用于其中所有内核</translation>
    </message>
    <message>
      <source>Write this as `T.Fragment((16, 8), forward_fn=lambda i, j: (thread, index))` or `T.Layout((16, 64), lambda i, j: offset)`, with whole numbers and `+ - * // % ^ &amp; | &lt;&lt; &gt;&gt;`.</source>
      <translation>请写成 `T.Fragment((16, 8), forward_fn=lambda i, j: (thread, index))` 或 `T.Layout((16, 64), lambda i, j: offset)`，只用整数和 `+ - * // % ^ &amp; | &lt;&lt; &gt;&gt;`。</translation>
    </message>
    <message>
      <source>Write this as `{0}: NAME=VALUE`.</source>
      <translation>请写成 `{0}: NAME=VALUE`。</translation>
    </message>
    <message>
      <source>Write this as `{0}: old text =&gt; new text`.</source>
      <translation>请写成 `{0}: 旧文本 =&gt; 新文本`。</translation>
    </message>
    <message>
      <source>Write this as `{0}: row, column`.</source>
      <translation>请写成 `{0}: 行, 列`。</translation>
    </message>
    <message>
      <source>Write this fact as `{0}`.</source>
      <translation>请把这个事实写成 `{0}`。</translation>
    </message>
    <message>
      <source>Writes an element that other blocks wait for.</source>
      <translation>写入其他线程块正在等待的元素。</translation>
    </message>
    <message>
      <source>Writes the smallest kernel that uses this instruction</source>
      <translation>写出使用此指令的最小内核</translation>
    </message>
    <message>
      <source>Writing</source>
      <translation>编写</translation>
    </message>
    <message>
      <source>Wrong values</source>
      <translation>错误值</translation>
    </message>
    <message>
      <source>Wrote `%1` (%2).</source>
      <translation>已写入 `%1`（%2）。</translation>
    </message>
    <message>
      <source>Wrote `%1`, for %2. Call `%3`.</source>
      <translation>已写入 `%1`，目标为 %2。请调用 `%3`。</translation>
    </message>
    <message>
      <source>You have changed the kernel that this question is about.</source>
      <translation>你修改了这道题所问的内核。</translation>
    </message>
    <message>
      <source>Your answer</source>
      <translation>你的答案</translation>
    </message>
    <message>
      <source>Your installed TileLang compiles the kernel. The simulator then runs both compilers' code from the same inputs, and looks for races, deadlocks and wrong values. No GPU is needed.</source>
      <translation>由你安装的 TileLang 编译该内核。随后模拟器用相同的输入运行两个编译器的代码，查找竞争、死锁和错误的值。不需要 GPU。</translation>
    </message>
    <message>
      <source>Your own values</source>
      <translation>自定义取值</translation>
    </message>
    <message>
      <source>Your unsaved text was recovered, but the file has changed on disk since.</source>
      <translation>已恢复未保存的文本，但磁盘上的文件此后已被更改。</translation>
    </message>
    <message>
      <source>Your unsaved text was recovered.</source>
      <translation>已恢复未保存的文本。</translation>
    </message>
    <message>
      <source>Zoom &amp;In</source>
      <translation>放大(&amp;I)</translation>
    </message>
    <message>
      <source>Zoom &amp;Out</source>
      <translation>缩小(&amp;O)</translation>
    </message>
    <message>
      <source>Zoom In</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom In on the Layout</source>
      <translation>放大布局</translation>
    </message>
    <message>
      <source>Zoom Out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>Zoom Out of the Layout</source>
      <translation>缩小布局</translation>
    </message>
    <message>
      <source>Zoom in</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom in on the timeline</source>
      <translation>放大时间线</translation>
    </message>
    <message>
      <source>Zoom in until the values can be read, or out again</source>
      <translation>放大到能看清数值，或再缩小回去</translation>
    </message>
    <message>
      <source>Zoom out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>Zoom out of the timeline</source>
      <translation>缩小时间线</translation>
    </message>
    <message>
      <source>`%1` cannot be opened. %2</source>
      <translation>无法打开 `%1`。%2</translation>
    </message>
    <message>
      <source>`%1` cannot be read. %2</source>
      <translation>无法读取 `%1`。%2</translation>
    </message>
    <message>
      <source>`%1` could not be opened again. Its tab and parameters are kept for when it is back.</source>
      <translation>无法再次打开 `%1`。它的标签页和参数会保留，等文件恢复后再用。</translation>
    </message>
    <message>
      <source>`%1` could not be started: %2</source>
      <translation>无法启动 `%1`：%2</translation>
    </message>
    <message>
      <source>`%1` crashed, and was restarted.</source>
      <translation>`%1` 崩溃，已重新启动。</translation>
    </message>
    <message>
      <source>`%1` failed: %2</source>
      <translation>`%1` 失败：%2</translation>
    </message>
    <message>
      <source>`%1` has no elements at these sizes.</source>
      <translation>在当前尺寸下 `%1` 没有元素。</translation>
    </message>
    <message>
      <source>`%1` has no row in the catalogue.</source>
      <translation>指令目录中没有 `%1`。</translation>
    </message>
    <message>
      <source>`%1` has no row in the catalogue: NVIDIA leaves the layout of wmma fragments unspecified. `mma.sync` does the same work with a known layout.</source>
      <translation>指令目录中没有 `%1`：NVIDIA 未规定 wmma 片段的布局。`mma.sync` 能以已知的布局完成同样的工作。</translation>
    </message>
    <message>
      <source>`%1` is open in another tab. Close it first, or choose another name.</source>
      <translation>`%1` 已在另一个标签页中打开。请先关闭它，或换一个名称。</translation>
    </message>
    <message>
      <source>`%1` is running.</source>
      <translation>`%1` 正在运行。</translation>
    </message>
    <message>
      <source>`%1` is worth %2×: %3 with it, and %4 without.</source>
      <translation>`%1` 带来 %2× 的速度：开启时 %3，关闭时 %4。</translation>
    </message>
    <message>
      <source>`%1` launches `%2`, which is shown with the values that it passes.</source>
      <translation>`%1` 启动了 `%2`，这里按它传入的值显示。</translation>
    </message>
    <message>
      <source>`%1` makes no difference to this kernel.</source>
      <translation>`%1` 对此内核没有影响。</translation>
    </message>
    <message>
      <source>`%1` was ended by signal %2. It starts again with the next change.</source>
      <translation>`%1` 被信号 %2 终止。下次改动时它会重新启动。</translation>
    </message>
    <message>
      <source>`%1` was not built. `./run` installs its libraries and builds it.</source>
      <translation>`%1` 尚未构建。`./run` 会安装它所需的库并构建它。</translation>
    </message>
    <message>
      <source>`%1` was not saved. %2 Your text is still here.</source>
      <translation>`%1` 未能保存。%2 你的文本仍在这里。</translation>
    </message>
    <message>
      <source>`'uniform'` or `'normal'`</source>
      <translation>`'uniform'` 或 `'normal'`</translation>
    </message>
    <message>
      <source>`,` or `{0}`</source>
      <translation>`,` 或 `{0}`</translation>
    </message>
    <message>
      <source>`/` between integers on the device is ambiguous. Use `//` to round down, or cast one side to a float.</source>
      <translation>设备上整数之间的 `/` 有歧义。请用 `//` 向下取整，或把一侧转换为浮点数。</translation>
    </message>
    <message>
      <source>`FullCol` is not followed: {0} columns do not divide among {1} {2} that take {3} at a time, so {4} of them share each column.</source>
      <translation>未遵循 `FullCol`：{0} 列无法均分给 {1} 个每次处理 {3} 列的 {2}，因此每一列由其中 {4} 个分担。</translation>
    </message>
    <message>
      <source>`FullRow` is not followed: {0} rows do not divide among {1} {2} that take {3} at a time, so {4} of them share each row.</source>
      <translation>未遵循 `FullRow`：{0} 行无法均分给 {1} 个每次处理 {3} 行的 {2}，因此每一行由其中 {4} 个分担。</translation>
    </message>
    <message>
      <source>`Kept` holds two of each four columns of A, and a nibble of `E` says which two. See which thread holds each nibble.</source>
      <translation>`Kept` 保存 A 每四列中的两列，`E` 的一个半字节指明是哪两列。看看每个半字节由哪个线程持有。</translation>
    </message>
    <message>
      <source>`Kernel` whose blocks run in clusters.</source>
      <translation>线程块以簇方式运行的 `Kernel`。</translation>
    </message>
    <message>
      <source>`Parallel` with one axis.</source>
      <translation>只有一个轴的 `Parallel`。</translation>
    </message>
    <message>
      <source>`Swizzle&lt;{0},{1},{2}&gt;` is not a swizzle that can be drawn. Its shift must be at least its number of bits, and the three may add up to {3}.</source>
      <translation>`Swizzle&lt;{0},{1},{2}&gt;` 不是能画出的 swizzle。它的移位量不能小于位数，且三个数之和最多为 {3}。</translation>
    </message>
    <message>
      <source>`T.Fragment` needs `forward_fn` or `forward_thread_fn`.</source>
      <translation>`T.Fragment` 需要 `forward_fn` 或 `forward_thread_fn`。</translation>
    </message>
    <message>
      <source>`T.Kernel` must stand in a `@T.prim_func` or `@tilelang.jit` function, and not inside another `T.Kernel`.</source>
      <translation>`T.Kernel` 必须位于 `@T.prim_func` 或 `@tilelang.jit` 函数中，且不能位于另一个 `T.Kernel` 之内。</translation>
    </message>
    <message>
      <source>`T.Kernel`, `T.ws` or an object with `__enter__`</source>
      <translation>`T.Kernel`、`T.ws` 或带有 `__enter__` 的对象</translation>
    </message>
    <message>
      <source>`T.Then` and `T.Else` stand once each, directly under `T.If`.</source>
      <translation>`T.Then` 和 `T.Else` 各只能出现一次，且须直接位于 `T.If` 之下。</translation>
    </message>
    <message>
      <source>`T.copy_cluster` copies a tile of a fixed size and of whole bytes from shared memory to shared memory. Copy it there with `T.copy` first.</source>
      <translation>`T.copy_cluster` 把大小固定且为整字节的分块从共享内存复制到共享内存。请先用 `T.copy` 把它复制到那里。</translation>
    </message>
    <message>
      <source>`T.copy_cluster` is supported with `dst_block`. For a multicast, write a plain `T.copy`: blocks that load the same tile are paired by the compiler.</source>
      <translation>`T.copy_cluster` 支持带 `dst_block` 的形式。若要多播，请写普通的 `T.copy`：编译器会把加载同一分块的线程块配对。</translation>
    </message>
    <message>
      <source>`T.ieee_frsqrt` has no float64 form. Use `T.rsqrt`.</source>
      <translation>`T.ieee_frsqrt` 没有 float64 形式。请使用 `T.rsqrt`。</translation>
    </message>
    <message>
      <source>`T.nextafter` takes floats of 16 bits or more, not {0}. Cast them first.</source>
      <translation>`T.nextafter` 接受 16 位及以上的浮点数，而不是 {0}。请先转换类型。</translation>
    </message>
    <message>
      <source>`T.ptx_cp_async` copies up to 16 bytes between buffers of one dtype. Use `T.copy` to convert.</source>
      <translation>`T.ptx_cp_async` 在同一数据类型的缓冲区之间最多复制 16 字节。要转换类型，请使用 `T.copy`。</translation>
    </message>
    <message>
      <source>`T.ptx_cp_async` is carried out by plain loads and stores. `T.copy` in a `T.Pipelined` loop is asynchronous.</source>
      <translation>`T.ptx_cp_async` 以普通的加载和存储实现。`T.Pipelined` 循环中的 `T.copy` 才是异步的。</translation>
    </message>
    <message>
      <source>`T.reducer_update` takes one element of a reducer, inside a `T.Parallel` loop.</source>
      <translation>`T.reducer_update` 接受归约器的一个元素，且须位于 `T.Parallel` 循环内。</translation>
    </message>
    <message>
      <source>`T.sync_grid` ends one launch and starts another, so it cannot stand in a loop or a branch. Move it directly under `T.Kernel`.</source>
      <translation>`T.sync_grid` 会结束一次启动并开始另一次，因此不能位于循环或分支中。请把它直接放在 `T.Kernel` 之下。</translation>
    </message>
    <message>
      <source>`T.sync_grid` ends one launch and starts another, which `{0}` does not survive. Use another one after the sync.</source>
      <translation>`T.sync_grid` 会结束一次启动并开始另一次，`{0}` 无法保留到那时。请在同步之后另用一个。</translation>
    </message>
    <message>
      <source>`T.sync_grid` is carried out by ending this launch and starting another.</source>
      <translation>`T.sync_grid` 通过结束本次启动并开始另一次来实现。</translation>
    </message>
    <message>
      <source>`T.sync_warp` orders nothing here: the iterations of `T.Parallel` belong to no lane.</source>
      <translation>`T.sync_warp` 在这里不建立任何顺序：`T.Parallel` 的迭代不属于任何 lane。</translation>
    </message>
    <message>
      <source>`T.thread_binding` must span one whole axis of the kernel's threads. Use `T.get_thread_binding`.</source>
      <translation>`T.thread_binding` 必须覆盖内核线程的一整个轴。请使用 `T.get_thread_binding`。</translation>
    </message>
    <message>
      <source>`T.thread_return` cannot stand in a loop or a role. Use `break`, and put the rest under an `if`.</source>
      <translation>`T.thread_return` 不能位于循环或角色中。请使用 `break`，并把其余部分放到 `if` 之下。</translation>
    </message>
    <message>
      <source>`T.tvm_thread_allreduce` combines one value along one thread axis, under `T.attr` with a `T.comm_reducer`.</source>
      <translation>`T.tvm_thread_allreduce` 沿一个线程轴合并一个值，须位于带 `T.comm_reducer` 的 `T.attr` 之下。</translation>
    </message>
    <message>
      <source>`T.use_swizzle` is not used, because the blocks of a cluster must stay neighbours.</source>
      <translation>未使用 `T.use_swizzle`，因为同一簇的线程块必须保持相邻。</translation>
    </message>
    <message>
      <source>`T.ws` takes neighbouring warpgroups, outside any `T.Parallel` loop.</source>
      <translation>`T.ws` 接受相邻的 warpgroup，且须在任何 `T.Parallel` 循环之外。</translation>
    </message>
    <message>
      <source>`T.{0}` combines all lanes of a warp, but a condition keeps some of them away. Call it outside the condition, and give those lanes a neutral value.</source>
      <translation>`T.{0}` 合并一个 warp 的所有 lane，但有条件把其中一些排除在外。请在条件之外调用它，并给那些 lane 一个中性值。</translation>
    </message>
    <message>
      <source>`T.{0}` is carried out by {1} votes: one for each bit of the value, and one more.</source>
      <translation>`T.{0}` 由 {1} 次投票完成：值的每一位一次，另加一次。</translation>
    </message>
    <message>
      <source>`T.{0}` is done by the threads together, but its operands differ from thread to thread. Use the same for all, or write a loop over the elements.</source>
      <translation>`T.{0}` 由各线程共同完成，但其操作数因线程而异。请让所有线程使用相同的操作数，或写成逐元素的循环。</translation>
    </message>
    <message>
      <source>`T.{0}` is done by the threads together, but line {1} lets only some of them reach it. Move it out, or choose whole warps with `T.ws` or a range of the thread index.</source>
      <translation>`T.{0}` 由各线程共同完成，但第 {1} 行只让其中一部分到达这里。请把它移出来，或用 `T.ws` 或线程索引的范围选取完整的 warp。</translation>
    </message>
    <message>
      <source>`T.{0}` is not a name that we know. Did you mean `T.{1}`?</source>
      <translation>无法识别名称 `T.{0}`。是否想写 `T.{1}`？</translation>
    </message>
    <message>
      <source>`T.{0}` is not needed: the compiler derives fences and waits from the reads and writes.</source>
      <translation>不需要 `T.{0}`：编译器会根据读写推导出栅栏和等待。</translation>
    </message>
    <message>
      <source>`T.{0}` moves whole tiles of a fixed shape. Use `T.copy` here.</source>
      <translation>`T.{0}` 只搬运形状固定的整个分块。这里请使用 `T.copy`。</translation>
    </message>
    <message>
      <source>`T.{0}` multiplies matrices, but this part of `{1}` has shape {2}. Take one index on each axis before the last two.</source>
      <translation>`T.{0}` 做矩阵乘法，但 `{1}` 的这一部分形状为 {2}。请在最后两个轴之前的每个轴上各取一个索引。</translation>
    </message>
    <message>
      <source>`T.{0}` must stand in a `@T.prim_func` or `@tilelang.jit` function.</source>
      <translation>`T.{0}` 必须位于 `@T.prim_func` 或 `@tilelang.jit` 函数中。</translation>
    </message>
    <message>
      <source>`T.{0}` must stand inside `with T.Kernel(...)`.</source>
      <translation>`T.{0}` 必须位于 `with T.Kernel(...)` 之内。</translation>
    </message>
    <message>
      <source>`T.{0}` needs `T.rng_init` before it, in the same kernel.</source>
      <translation>`T.{0}` 之前需要在同一内核中调用 `T.rng_init`。</translation>
    </message>
    <message>
      <source>`T.{0}` needs all lanes of a warp, so it cannot stand inside a `T.Parallel` loop. Index by `T.get_thread_binding()`.</source>
      <translation>`T.{0}` 需要 warp 的所有 lane 参与，因此不能位于 `T.Parallel` 循环内。请用 `T.get_thread_binding()` 索引。</translation>
    </message>
    <message>
      <source>`T.{0}` needs all threads, so it cannot stand inside a `T.Parallel` loop. Move it out, or loop with `T.serial`.</source>
      <translation>`T.{0}` 需要所有线程参与，因此不能位于 `T.Parallel` 循环内。请把它移出来，或改用 `T.serial` 循环。</translation>
    </message>
    <message>
      <source>`T.{0}` needs clusters along the grid's first axis. Launch with `cluster_dims=(n, 1, 1)`, and a multiple of n blocks on that axis.</source>
      <translation>`T.{0}` 需要沿网格第一个轴的簇。请用 `cluster_dims=(n, 1, 1)` 启动，并使该轴的线程块数为 n 的倍数。</translation>
    </message>
    <message>
      <source>`T.{0}` needs clusters, which {1} lacks. Choose sm_90a or later.</source>
      <translation>`T.{0}` 需要簇，而 {1} 没有。请选择 sm_90a 或更新的目标。</translation>
    </message>
    <message>
      <source>`T.{0}` needs elements of 8 to 32 bits, in dense rows whose length is a multiple of what it moves. Index `{1}` element by element.</source>
      <translation>`T.{0}` 需要 8 到 32 位的元素，且行连续、行长是其搬运量的倍数。请逐元素索引 `{1}`。</translation>
    </message>
    <message>
      <source>`T.{0}` needs tensor memory, which {1} lacks. Choose sm_100a, or use `T.gemm` on a fragment.</source>
      <translation>`T.{0}` 需要张量内存，而 {1} 没有。请选择 sm_100a，或对片段使用 `T.gemm`。</translation>
    </message>
    <message>
      <source>`T.{0}` reaches only the first element of this region. Name one element.</source>
      <translation>`T.{0}` 只访问此区域的第一个元素。请指定一个元素。</translation>
    </message>
    <message>
      <source>`T.{0}` stores {1} words of 32 bits, but is given {2}. Pass what a load of the same width gives.</source>
      <translation>`T.{0}` 存储 {1} 个 32 位字，但传入了 {2} 个。请传入相同宽度的加载所得的值。</translation>
    </message>
    <message>
      <source>`T.{0}` takes a whole (N, H, W, C) tensor, a matrix tile, and a positive kernel, stride and dilation.</source>
      <translation>`T.{0}` 接受完整的 (N, H, W, C) 张量、一个矩阵分块，以及为正的卷积核大小、步幅和膨胀率。</translation>
    </message>
    <message>
      <source>`T.{0}` takes the result's dtype, the function's name, and then its arguments.</source>
      <translation>`T.{0}` 依次接受结果的数据类型、函数名和函数的参数。</translation>
    </message>
    <message>
      <source>`T.{0}` updates global or shared memory, and `{1}` is in registers. Assign to it, or use a reducer.</source>
      <translation>`T.{0}` 更新全局或共享内存，而 `{1}` 位于寄存器中。请直接赋值，或使用归约器。</translation>
    </message>
    <message>
      <source>`T` is not defined. Add `import tilelang.language as T` at the top.</source>
      <translation>`T` 未定义。请在开头加上 `import tilelang.language as T`。</translation>
    </message>
    <message>
      <source>`a` to the power `b`.</source>
      <translation>`a` 的 `b` 次幂。</translation>
    </message>
    <message>
      <source>`abs` in each lane of a pair.</source>
      <translation>对一对数逐分量取 `abs`。</translation>
    </message>
    <message>
      <source>`barrier_arrive`, or with `cta_id` an arrival in that block of the cluster.</source>
      <translation>即 `barrier_arrive`；带 `cta_id` 时，在簇的那个线程块中到达。</translation>
    </message>
    <message>
      <source>`break` and `continue` must stand in a loop.</source>
      <translation>`break` 和 `continue` 必须位于循环中。</translation>
    </message>
    <message>
      <source>`cast` with the dtype first.</source>
      <translation>数据类型写在前面的 `cast`。</translation>
    </message>
    <message>
      <source>`cta_group::2` needs a cluster of an even number of blocks.</source>
      <translation>`cta_group::2` 需要线程块数为偶数的簇。</translation>
    </message>
    <message>
      <source>`del` takes no starred name. Remove the `*`.</source>
      <translation>`del` 不接受带星号的名称。请去掉 `*`。</translation>
    </message>
    <message>
      <source>`except` or `finally`</source>
      <translation>`except` 或 `finally`</translation>
    </message>
    <message>
      <source>`fma` in each lane of three pairs.</source>
      <translation>对三对数逐分量做 `fma`。</translation>
    </message>
    <message>
      <source>`k_start` is {0}, but must be a multiple of the {1} values that share a scale.</source>
      <translation>`k_start` 是 {0}，但它必须是共用一个缩放因子的值个数 {1} 的倍数。</translation>
    </message>
    <message>
      <source>`kernel` is a string, and `arguments` a list</source>
      <translation>`kernel` 应是字符串，`arguments` 应是列表</translation>
    </message>
    <message>
      <source>`kernel` must name one of {0}</source>
      <translation>`kernel` 必须是 {0} 之一</translation>
    </message>
    <message>
      <source>`max` in each lane of two pairs.</source>
      <translation>对两对数逐分量取 `max`。</translation>
    </message>
    <message>
      <source>`min` in each lane of two pairs.</source>
      <translation>对两对数逐分量取 `min`。</translation>
    </message>
    <message>
      <source>`out_idx` names argument {0}, but the kernel has only {1}.</source>
      <translation>`out_idx` 指定了参数 {0}，但内核只有 {1} 个参数。</translation>
    </message>
    <message>
      <source>`return` cannot stand in a loop or a branch that runs on the device. Put the rest under `else`, or keep the result in a `T.alloc_var`.</source>
      <translation>`return` 不能位于在设备上运行的循环或分支中。请把其余部分放在 `else` 之下，或把结果保存在 `T.alloc_var` 中。</translation>
    </message>
    <message>
      <source>`shared` or `warp`</source>
      <translation>`shared` 或 `warp`</translation>
    </message>
    <message>
      <source>`shfl_down` with the mask first.</source>
      <translation>掩码写在前面的 `shfl_down`。</translation>
    </message>
    <message>
      <source>`shfl_sync` with the mask first.</source>
      <translation>掩码写在前面的 `shfl_sync`。</translation>
    </message>
    <message>
      <source>`shfl_up` with the mask first.</source>
      <translation>掩码写在前面的 `shfl_up`。</translation>
    </message>
    <message>
      <source>`super()` must stand in a method. Elsewhere, pass it the class and the object.</source>
      <translation>`super()` 必须位于方法中。在其他位置，请向它传入类和对象。</translation>
    </message>
    <message>
      <source>`swizzle_bytes` is 0, 32, 64 or 128</source>
      <translation>`swizzle_bytes` 应是 0、32、64 或 128</translation>
    </message>
    <message>
      <source>`values` is the name of a file, such as "{0}.npy"</source>
      <translation>`values` 应是文件名，例如 "{0}.npy"</translation>
    </message>
    <message>
      <source>`x1` times 2 to the integer `x2`, rounded once to nearest.</source>
      <translation>`x1` 乘以 2 的整数 `x2` 次幂，只就近舍入一次。</translation>
    </message>
    <message>
      <source>`{0}[{1}]` is outside `{0}`, whose shape is ({2}). Keep the index in range, or guard the access.</source>
      <translation>`{0}[{1}]` 超出了 `{0}` 的范围，其形状是 ({2})。请让索引保持在范围内，或为访问加上条件。</translation>
    </message>
    <message>
      <source>`{0}[{1}]` is read before anything is written to it, and what is read there reaches {2}. Clear or fill `{0}` first.</source>
      <translation>`{0}[{1}]` 在写入之前就被读取，读到的值影响了{2}。请先清零或填充 `{0}`。</translation>
    </message>
    <message>
      <source>`{0}`</source>
      <translation>`{0}`</translation>
    </message>
    <message>
      <source>`{0}` = {1}</source>
      <translation>`{0}` = {1}</translation>
    </message>
    <message>
      <source>`{0}` alone takes {1} of a thread's {2} registers, so the kernel would spill.</source>
      <translation>仅 `{0}` 就占用每线程 {2} 个寄存器中的 {1} 个，因此内核会发生寄存器溢出。</translation>
    </message>
    <message>
      <source>`{0}` and `{1}` overlap in memory, but are kept apart: a write to one is not seen in the other.</source>
      <translation>`{0}` 与 `{1}` 在内存中重叠，但被分开保存：写入其中一个，在另一个中看不到。</translation>
    </message>
    <message>
      <source>`{0}` and the accumulator do not have their rows in the same lanes</source>
      <translation>`{0}` 与累加器的各行不在相同的 lane 中</translation>
    </message>
    <message>
      <source>`{0}` asks for one multiply across two blocks (`cta_group::2`), which is not supported. Give each block its own multiply.</source>
      <translation>`{0}` 要求跨两个线程块做一次乘法（`cta_group::2`），这不受支持。请让每个线程块各做自己的乘法。</translation>
    </message>
    <message>
      <source>`{0}` belongs to an earlier `T.Kernel`. Pass data between kernels in `T.alloc_global`.</source>
      <translation>`{0}` 属于之前的 `T.Kernel`。请用 `T.alloc_global` 在内核之间传递数据。</translation>
    </message>
    <message>
      <source>`{0}` cannot be locked.</source>
      <translation>无法锁定 `{0}`。</translation>
    </message>
    <message>
      <source>`{0}` cannot be read. {1}</source>
      <translation>无法读取 `{0}`。{1}</translation>
    </message>
    <message>
      <source>`{0}` cannot be started: {1}. Check the launcher's name.</source>
      <translation>无法启动 `{0}`：{1}。请检查启动器的名称。</translation>
    </message>
    <message>
      <source>`{0}` cannot be started: {1}. Choose the Python that has your NumPy or PyTorch.</source>
      <translation>无法启动 `{0}`：{1}。请选择装有你的 NumPy 或 PyTorch 的 Python。</translation>
    </message>
    <message>
      <source>`{0}` cannot be started: {1}. Choose the Python that has your TileLang.</source>
      <translation>无法启动 `{0}`：{1}。请选择装有 TileLang 的 Python。</translation>
    </message>
    <message>
      <source>`{0}` cannot be started: {1}. Keep it in the same folder as this program.</source>
      <translation>无法启动 `{0}`：{1}。请把它与本程序放在同一文件夹中。</translation>
    </message>
    <message>
      <source>`{0}` cannot be the operand of a whole-tile operation. Copy it to `T.alloc_shared` or `T.alloc_fragment` first.</source>
      <translation>`{0}` 不能作为整块操作的操作数。请先把它复制到 `T.alloc_shared` 或 `T.alloc_fragment`。</translation>
    </message>
    <message>
      <source>`{0}` cannot be viewed in this way: only a shared tile or a fragment can change its dtype. Use `T.reinterpret` on the elements.</source>
      <translation>`{0}` 不能这样查看：只有共享分块或片段才能改变 dtype。请对元素使用 `T.reinterpret`。</translation>
    </message>
    <message>
      <source>`{0}` cannot hold {1}</source>
      <translation>`{0}` 容纳不了 {1}</translation>
    </message>
    <message>
      <source>`{0}` cannot import TileLang ({1}). Install it there, or choose the Python that has it.</source>
      <translation>`{0}` 无法导入 TileLang（{1}）。请在其中安装，或选择装有它的 Python。</translation>
    </message>
    <message>
      <source>`{0}` cannot take the operands that it has on line {1} of the PTX.</source>
      <translation>`{0}` 不能接受它在 PTX 第 {1} 行的操作数。</translation>
    </message>
    <message>
      <source>`{0}` could not log in (status {1}). Check that it works in a terminal without asking anything. {2}</source>
      <translation>`{0}` 无法登录（状态码 {1}）。请确认它在终端中无需任何交互即可工作。{2}</translation>
    </message>
    <message>
      <source>`{0}` differs from {1} in {2} of {3} elements. The first is `{4}`, which is {5} and should be {6}. {7}</source>
      <translation>`{0}` 的 {3} 个元素中有 {2} 个与{1}不同。第一个是 `{4}`，它是 {5}，应为 {6}。{7}</translation>
    </message>
    <message>
      <source>`{0}` does not apply to {1} and {2}.</source>
      <translation>`{0}` 不适用于 {1} 和 {2}。</translation>
    </message>
    <message>
      <source>`{0}` does not go with `{1}`.</source>
      <translation>`{0}` 不能与 `{1}` 一起使用。</translation>
    </message>
    <message>
      <source>`{0}` ended with status {1} before a worker answered. Check that the command works, and that `warpglass-worker` is on the PATH there or WARPGLASS_WORKER gives its path. {2}</source>
      <translation>`{0}` 在工作进程应答之前以状态 {1} 结束。请检查该命令是否可用，以及 `warpglass-worker` 是否在那台机器的 PATH 中，或已由 WARPGLASS_WORKER 给出路径。{2}</translation>
    </message>
    <message>
      <source>`{0}` ended with status {1} before a worker answered. Check that the login can run commands. If the host has no worker, `warpglass-cli doctor` copies one with `--copy-worker`. {2}</source>
      <translation>工作进程尚未应答，`{0}` 就以状态码 {1} 结束了。请确认该账户可以运行命令。如果主机上没有工作进程，可用 `warpglass-cli doctor` 加 `--copy-worker` 复制一份。{2}</translation>
    </message>
    <message>
      <source>`{0}` ended with status {1} before a worker answered. Check that the login can run commands. If the host has no worker, choose Copy the Worker There in the hosts' menu, on the status bar. {2}</source>
      <translation>工作进程尚未应答，`{0}` 就以状态码 {1} 结束了。请确认该账户可以运行命令。如果主机上没有工作进程，请在状态栏的主机菜单中选择“把工作进程复制过去”。{2}</translation>
    </message>
    <message>
      <source>`{0}` failed with status {1}; a newer version may be needed for this target. {2}</source>
      <translation>`{0}` 失败，状态为 {1}；此目标可能需要更新的版本。{2}</translation>
    </message>
    <message>
      <source>`{0}` finds no `warpglass-worker` to run.</source>
      <translation>`{0}` 找不到可运行的 `warpglass-worker`。</translation>
    </message>
    <message>
      <source>`{0}` finds no `warpglass-worker` to run. {1}</source>
      <translation>`{0}` 找不到可运行的 `warpglass-worker`。{1}</translation>
    </message>
    <message>
      <source>`{0}` gives no kernel with these parameters. Return a `@T.prim_func` function from it.</source>
      <translation>在这些参数下 `{0}` 没有给出内核。请让它返回一个 `@T.prim_func` 函数。</translation>
    </message>
    <message>
      <source>`{0}` has .npy format version {1}. Save it in version 1, 2 or 3.</source>
      <translation>`{0}` 的 .npy 格式版本是 {1}。请保存为版本 1、2 或 3。</translation>
    </message>
    <message>
      <source>`{0}` has an index that is not a constant, so it lives in local memory. Unroll the loop, or use shared memory.</source>
      <translation>`{0}` 有一个不是常量的下标，因此它位于局部内存中。请展开循环，或使用共享内存。</translation>
    </message>
    <message>
      <source>`{0}` has another shape than the first right candidate gave it.</source>
      <translation>`{0}` 的形状与第一个正确的候选给出的不同。</translation>
    </message>
    <message>
      <source>`{0}` has more than {1} bytes.</source>
      <translation>`{0}` 超过 {1} 字节。</translation>
    </message>
    <message>
      <source>`{0}` has no argument `{1}`.</source>
      <translation>`{0}` 没有名为 `{1}` 的参数。</translation>
    </message>
    <message>
      <source>`{0}` has no argument `{1}`. It takes ({2}).</source>
      <translation>`{0}` 没有参数 `{1}`。它接受 ({2})。</translation>
    </message>
    <message>
      <source>`{0}` has no array `{1}`. Its keys are {2}.</source>
      <translation>`{0}` 中没有数组 `{1}`。它的键是 {2}。</translation>
    </message>
    <message>
      <source>`{0}` has no field `{1}`, but only {2}</source>
      <translation>`{0}` 没有字段 `{1}`，只有 {2}</translation>
    </message>
    <message>
      <source>`{0}` has no operand `{1}`. Choose one of {2}.</source>
      <translation>`{0}` 没有操作数 `{1}`。请从 {2} 中选择。</translation>
    </message>
    <message>
      <source>`{0}` has no parameter `{1}`, or is given it twice.</source>
      <translation>`{0}` 没有参数 `{1}`，或该参数传了两次。</translation>
    </message>
    <message>
      <source>`{0}` has no parameter `{1}`, so this value is not used.</source>
      <translation>`{0}` 没有参数 `{1}`，因此未使用这个值。</translation>
    </message>
    <message>
      <source>`{0}` has no parameter `{1}`. Did you mean `{2}`?</source>
      <translation>`{0}` 没有参数 `{1}`。是否想写 `{2}`？</translation>
    </message>
    <message>
      <source>`{0}` has no parameter `{1}`. It has {2}.</source>
      <translation>`{0}` 没有参数 `{1}`。现有：{2}。</translation>
    </message>
    <message>
      <source>`{0}` has no parameters, so `{1}` cannot be set.</source>
      <translation>`{0}` 没有参数，因此无法设置 `{1}`。</translation>
    </message>
    <message>
      <source>`{0}` has no such element. Its last is `{1}`.</source>
      <translation>`{0}` 没有这个元素。它的最后一个元素是 `{1}`。</translation>
    </message>
    <message>
      <source>`{0}` has no text.</source>
      <translation>`{0}` 没有文字。</translation>
    </message>
    <message>
      <source>`{0}` has no value here. Write its number in its place.</source>
      <translation>`{0}` 在这里没有值。请直接写出它的数值。</translation>
    </message>
    <message>
      <source>`{0}` has one to three numbers</source>
      <translation>`{0}` 应有一到三个数</translation>
    </message>
    <message>
      <source>`{0}` has {1} axes, but is given {2} indices. Give one for each; `:` takes a whole axis.</source>
      <translation>`{0}` 有 {1} 个轴，却给了 {2} 个索引。请为每个轴给出一个；`:` 表示整个轴。</translation>
    </message>
    <message>
      <source>`{0}` has {1} axes, so `dim` cannot be {2}.</source>
      <translation>`{0}` 有 {1} 个轴，因此 `dim` 不能是 {2}。</translation>
    </message>
    <message>
      <source>`{0}` has {1} bytes, but the multiply of {2} reads 16 from byte {3}.</source>
      <translation>`{0}` 有 {1} 字节，但 {2} 的乘法从字节 {3} 起读取 16 字节。</translation>
    </message>
    <message>
      <source>`{0}` has {1} bytes, but {2}. Keep the index in range, or guard the access.</source>
      <translation>`{0}` 有 {1} 字节，但{2}。请让下标保持在范围内，或给访问加上条件。</translation>
    </message>
    <message>
      <source>`{0}` has {1} columns of tensor memory, but {2} takes {3} from column {4}.</source>
      <translation>`{0}` 有 {1} 列张量内存，但 {2} 从第 {4} 列起取了 {3} 列。</translation>
    </message>
    <message>
      <source>`{0}` has {1} elements, but {2}. Keep the index in range, or guard the access.</source>
      <translation>`{0}` 有 {1} 个元素，但{2}。请让索引保持在范围内，或为访问加上条件。</translation>
    </message>
    <message>
      <source>`{0}` has {1} parameters, and `arguments` has {2}</source>
      <translation>`{0}` 有 {1} 个形参，而 `arguments` 有 {2} 个</translation>
    </message>
    <message>
      <source>`{0}` has {1} values along K, but `{2}` has {3}. {4}</source>
      <translation>`{0}` 沿 K 有 {1} 个值，而 `{2}` 有 {3} 个。{4}</translation>
    </message>
    <message>
      <source>`{0}` holds</source>
      <translation>`{0}` 成立</translation>
    </message>
    <message>
      <source>`{0}` holds at the start of no statement.</source>
      <translation>`{0}` 在任何语句开始时都不成立。</translation>
    </message>
    <message>
      <source>`{0}` holds no array.</source>
      <translation>`{0}` 不含任何数组。</translation>
    </message>
    <message>
      <source>`{0}` holds nothing here.</source>
      <translation>`{0}` 在此处没有值。</translation>
    </message>
    <message>
      <source>`{0}` holds one-byte values from ml_dtypes, and does not say of which type. That is not the tensor's, so save them as float32.</source>
      <translation>`{0}` 含有 ml_dtypes 的单字节值，但没有说明是哪种类型。它不是该张量的类型，请存为 float32。</translation>
    </message>
    <message>
      <source>`{0}` holds records with named fields. Save one field as an array.</source>
      <translation>`{0}` 存放的是带具名字段的记录。请把其中一个字段保存为数组。</translation>
    </message>
    <message>
      <source>`{0}` holds several arrays. Name one, as in `{0}:{1}`. Its keys are {2}.</source>
      <translation>`{0}` 含有多个数组。请指定一个，如 `{0}:{1}`。它的键是 {2}。</translation>
    </message>
    <message>
      <source>`{0}` holds values from ml_dtypes that are not of the tensor's dtype, {1}. Save them as float32.</source>
      <translation>`{0}` 含有 ml_dtypes 的值，但不是该张量的数据类型 {1}。请存为 float32。</translation>
    </message>
    <message>
      <source>`{0}` holds values of type `{1}`. Save booleans, integers or real floats of at most 64 bits.</source>
      <translation>`{0}` 存放的是 `{1}` 类型的值。请保存布尔值、整数或最多 64 位的实浮点数。</translation>
    </message>
    <message>
      <source>`{0}` holds {1} here.</source>
      <translation>`{0}` 在此处挡住了{1}。</translation>
    </message>
    <message>
      <source>`{0}` holds {1}, but the multiply is told `{2}`. Make them agree.</source>
      <translation>`{0}` 存放的是 {1}，但乘法指定的是 `{2}`。请使两者一致。</translation>
    </message>
    <message>
      <source>`{0}` is None, but needs a value here. Set it in the Parameters panel, or add the comment `# warpglass: {0}=...` to the file.</source>
      <translation>`{0}` 是 None，但这里需要一个值。请在“参数”面板中设置，或在文件中加上注释 `# warpglass: {0}=...`。</translation>
    </message>
    <message>
      <source>`{0}` is None, but needs a value here. Set it with `--set`, or add the comment `# warpglass: {0}=...` to the file.</source>
      <translation>`{0}` 是 None，但这里需要一个值。请用 `--set` 设置，或在文件中加入注释 `# warpglass: {0}=...`。</translation>
    </message>
    <message>
      <source>`{0}` is a bare address, and not a tensor.</source>
      <translation>`{0}` 是裸地址，不是张量。</translation>
    </message>
    <message>
      <source>`{0}` is a barrier, which can only be waited for and arrived at.</source>
      <translation>`{0}` 是屏障，只能对它等待或到达。</translation>
    </message>
    <message>
      <source>`{0}` is a module that the kernel imports. Choose another name for the result.</source>
      <translation>`{0}` 是内核导入的模块。请为结果另选名称。</translation>
    </message>
    <message>
      <source>`{0}` is a size of the problem, so the times of its values cannot be compared. Tune for one value at a time.</source>
      <translation>`{0}` 是问题规模，因此其不同取值的耗时无法比较。请每次只针对一个值调优。</translation>
    </message>
    <message>
      <source>`{0}` is a {1} buffer, but a gemm works on shared buffers and fragments. Copy it into one first.</source>
      <translation>`{0}` 是 {1} 缓冲区，但 gemm 只作用于共享缓冲区和片段。请先把它复制到其中之一。</translation>
    </message>
    <message>
      <source>`{0}` is already declared, on line {1}.</source>
      <translation>`{0}` 已在第 {1} 行声明。</translation>
    </message>
    <message>
      <source>`{0}` is also read after the loop</source>
      <translation>`{0}` 在循环之后还会被读取</translation>
    </message>
    <message>
      <source>`{0}` is also viewed in another shape, so it cannot be laid out in swizzle atoms</source>
      <translation>`{0}` 还以另一种形状被查看，因此不能按 swizzle atom 布局</translation>
    </message>
    <message>
      <source>`{0}` is assumed to give {1}, as on an NVIDIA GPU of the target {2}. If it does not, write its value in the file.</source>
      <translation>假定 `{0}` 的结果为 {1}，与目标 {2} 的 NVIDIA GPU 上一致。若并非如此，请在文件中写出它的值。</translation>
    </message>
    <message>
      <source>`{0}` is both its operand and its accumulator</source>
      <translation>`{0}` 既是它的操作数，又是它的累加器</translation>
    </message>
    <message>
      <source>`{0}` is cut short: its shape needs {1} bytes of values, and it has {2}. Save it again.</source>
      <translation>`{0}` 不完整：其形状需要 {1} 字节的数据，而它只有 {2} 字节。请重新保存。</translation>
    </message>
    <message>
      <source>`{0}` is damaged, and cannot be moved aside.</source>
      <translation>`{0}` 已损坏，且无法移到别处。</translation>
    </message>
    <message>
      <source>`{0}` is damaged, or is not a .npz file. Save it again with numpy.savez.</source>
      <translation>`{0}` 已损坏，或不是 .npz 文件。请用 numpy.savez 重新保存。</translation>
    </message>
    <message>
      <source>`{0}` is damaged, or is not a .safetensors file. Save it again.</source>
      <translation>`{0}` 已损坏，或不是 .safetensors 文件。请重新保存。</translation>
    </message>
    <message>
      <source>`{0}` is dynamic shared memory, and the launch gives it no `shared_bytes`.</source>
      <translation>`{0}` 是动态共享内存，而启动配置没有给出 `shared_bytes`。</translation>
    </message>
    <message>
      <source>`{0}` is embedded C, which the simulator and the reference cannot run. Run the kernel on a GPU.</source>
      <translation>`{0}` 是内嵌的 C 代码，模拟器和参考实现都无法运行。请在 GPU 上运行此内核。</translation>
    </message>
    <message>
      <source>`{0}` is embedded C, which the simulator cannot run. Run the kernel on a GPU.</source>
      <translation>`{0}` 是内嵌的 C 代码，模拟器无法运行。请在 GPU 上运行此内核。</translation>
    </message>
    <message>
      <source>`{0}` is given nothing to choose from.</source>
      <translation>没有给 `{0}` 任何可供选择的值。</translation>
    </message>
    <message>
      <source>`{0}` is given the argument `{1}` twice. Remove one.</source>
      <translation>`{0}` 的参数 `{1}` 传了两次。请删去一个。</translation>
    </message>
    <message>
      <source>`{0}` is given too many arguments.</source>
      <translation>传给 `{0}` 的参数过多。</translation>
    </message>
    <message>
      <source>`{0}` is given too many arguments. It takes ({1}).</source>
      <translation>传给 `{0}` 的参数过多。它接受 ({1})。</translation>
    </message>
    <message>
      <source>`{0}` is given twice.</source>
      <translation>`{0}` 出现了两次。</translation>
    </message>
    <message>
      <source>`{0}` is held by other threads than those that need it here, so it passes through {1} bytes of shared memory, with a barrier.</source>
      <translation>持有 `{0}` 的线程与在这里需要它的线程不同，因此它要经过 {1} 字节的共享内存，并用到一次屏障。</translation>
    </message>
    <message>
      <source>`{0}` is held by other threads than those that write it here, so it passes through {1} bytes of shared memory and back, with two barriers.</source>
      <translation>持有 `{0}` 的线程与在这里写入它的线程不同，因此它要经过 {1} 字节的共享内存再返回，并用到两次屏障。</translation>
    </message>
    <message>
      <source>`{0}` is imported from TileLang under a condition that only running Python could decide. The import is assumed to happen.</source>
      <translation>`{0}` 从 TileLang 导入，而其条件只有运行 Python 才能判定。假定该导入会发生。</translation>
    </message>
    <message>
      <source>`{0}` is in registers, not in memory.</source>
      <translation>`{0}` 在寄存器中，不在内存中。</translation>
    </message>
    <message>
      <source>`{0}` is indexed by both the thread and the `T.Parallel`, but each iteration runs once, in a thread of the compiler's choice. For a loop in each thread, use `T.serial`.</source>
      <translation>`{0}` 同时由线程和 `T.Parallel` 索引，但每次迭代只运行一次，所在线程由编译器选择。要在每个线程中循环，请使用 `T.serial`。</translation>
    </message>
    <message>
      <source>`{0}` is kept as a fragment, not in tensor memory: {1}.</source>
      <translation>`{0}` 作为片段存放，而不在张量内存中：{1}。</translation>
    </message>
    <message>
      <source>`{0}` is kept in shared memory, not in registers: {1}.</source>
      <translation>`{0}` 存放在共享内存而非寄存器中：{1}。</translation>
    </message>
    <message>
      <source>`{0}` is loaded again later in the iteration</source>
      <translation>`{0}` 在本次迭代的后面会再次加载</translation>
    </message>
    <message>
      <source>`{0}` is no argument of the constructor, so it is assigned afterwards. What the constructor computed from it has not changed.</source>
      <translation>`{0}` 不是构造函数的参数，因此在构造之后赋值。构造函数由它算出的内容没有改变。</translation>
    </message>
    <message>
      <source>`{0}` is no number of up to 64 bits.</source>
      <translation>`{0}` 不是 64 位以内的数。</translation>
    </message>
    <message>
      <source>`{0}` is not K-major, as wgmma needs of {1}, so it is transposed in shared memory.</source>
      <translation>wgmma 要求 {1} 为 K 主序，而 `{0}` 不是，因此在共享内存中将其转置。</translation>
    </message>
    <message>
      <source>`{0}` is not a .npy file but an archive, as numpy.savez and torch.save write. Save one array with numpy.save, or give it as FILE.npz:KEY.</source>
      <translation>`{0}` 不是 .npy 文件，而是 numpy.savez 和 torch.save 所写的那种归档。请用 numpy.save 保存单个数组，或写成 FILE.npz:KEY。</translation>
    </message>
    <message>
      <source>`{0}` is not a .npy file. Save one array with numpy.save.</source>
      <translation>`{0}` 不是 .npy 文件。请用 numpy.save 保存单个数组。</translation>
    </message>
    <message>
      <source>`{0}` is not a PNG, JPEG, GIF or SVG image of at most {1} MiB.</source>
      <translation>`{0}` 不是 {1} MiB 以内的 PNG、JPEG、GIF 或 SVG 图片。</translation>
    </message>
    <message>
      <source>`{0}` is not a Python expression.</source>
      <translation>`{0}` 不是 Python 表达式。</translation>
    </message>
    <message>
      <source>`{0}` is not a decimal whole number that a formula can hold.</source>
      <translation>`{0}` 不是公式能容纳的十进制整数。</translation>
    </message>
    <message>
      <source>`{0}` is not a key here. The keys are: {1}.</source>
      <translation>`{0}` 不是这里可用的键。可用的键有：{1}。</translation>
    </message>
    <message>
      <source>`{0}` is not a number.</source>
      <translation>`{0}` 不是数字。</translation>
    </message>
    <message>
      <source>`{0}` is not a reducer. Allocate it with `T.alloc_reducer`.</source>
      <translation>`{0}` 不是归约器。请用 `T.alloc_reducer` 分配它。</translation>
    </message>
    <message>
      <source>`{0}` is not a shape. Write `m16n8k16`, or a part such as `k32`.</source>
      <translation>`{0}` 不是形状。请写成 `m16n8k16`，或只写一部分，如 `k32`。</translation>
    </message>
    <message>
      <source>`{0}` is not among the elements on view, which are `{1}`.</source>
      <translation>`{0}` 不在显示的元素之中，显示的是 `{1}`。</translation>
    </message>
    <message>
      <source>`{0}` is not declared.</source>
      <translation>`{0}` 未声明。</translation>
    </message>
    <message>
      <source>`{0}` is not defined for {1}.</source>
      <translation>`{0}` 对 {1} 没有定义。</translation>
    </message>
    <message>
      <source>`{0}` is not defined.</source>
      <translation>`{0}` 未定义。</translation>
    </message>
    <message>
      <source>`{0}` is not held as this instruction's accumulator is, so it is copied in and out.</source>
      <translation>`{0}` 的持有方式与此指令的累加器不同，因此要复制进出。</translation>
    </message>
    <message>
      <source>`{0}` is not in registers.</source>
      <translation>`{0}` 不在寄存器中。</translation>
    </message>
    <message>
      <source>`{0}` is not of the form NAME=VALUE, and is not used.</source>
      <translation>`{0}` 不是 NAME=VALUE 的形式，未被使用。</translation>
    </message>
    <message>
      <source>`{0}` is not one of TileLang's pass options. Check its spelling, or remove it.</source>
      <translation>`{0}` 不是 TileLang 的编译遍选项。请检查拼写，或删除它。</translation>
    </message>
    <message>
      <source>`{0}` is not supported. The manual's language page lists what is.</source>
      <translation>不支持 `{0}`。手册的语言页列出了支持的内容。</translation>
    </message>
    <message>
      <source>`{0}` is not understood here.</source>
      <translation>无法理解这里的 `{0}`。</translation>
    </message>
    <message>
      <source>`{0}` is not used: it is an option of TileLang's own compiler.</source>
      <translation>未使用 `{0}`：它是 TileLang 自带编译器的选项。</translation>
    </message>
    <message>
      <source>`{0}` is one of {1}</source>
      <translation>`{0}` 应是 {1} 之一</translation>
    </message>
    <message>
      <source>`{0}` is open in a tab. Close it first, or choose another name.</source>
      <translation>`{0}` 已在标签页中打开。请先关闭它，或另选名称。</translation>
    </message>
    <message>
      <source>`{0}` is private to each thread, and this operation works on a whole tile. Use a fragment, or a serial loop.</source>
      <translation>`{0}` 是每个线程私有的，而此操作作用于整个分块。请使用片段或串行循环。</translation>
    </message>
    <message>
      <source>`{0}` is private to each thread, so an atomic on it orders nothing. Use a plain assignment.</source>
      <translation>`{0}` 是每个线程私有的，对它做原子操作没有意义。请使用普通赋值。</translation>
    </message>
    <message>
      <source>`{0}` is reached by {1}, and waits for {2} too. Let all of them reach it, or name only those that do in `mask`.</source>
      <translation>{1}到达了 `{0}`，而它还在等待{2}。请让它们全部到达，或在 `mask` 中只列出会到达的那些。</translation>
    </message>
    <message>
      <source>`{0}` is read beforehand, so that the load can run beside a gemm.</source>
      <translation>提前读取 `{0}`，使这次加载能与 gemm 同时进行。</translation>
    </message>
    <message>
      <source>`{0}` is spread over the threads, so it has no address. Copy it to `T.alloc_shared` or `T.alloc_local` first.</source>
      <translation>`{0}` 分散在各线程中，因此没有地址。请先把它复制到 `T.alloc_shared` 或 `T.alloc_local`。</translation>
    </message>
    <message>
      <source>`{0}` is swizzled in rows of {1} bytes, so that its columns fall in different banks.</source>
      <translation>`{0}` 以 {1} 字节为一行做了 swizzle，使它的各列落在不同的 bank 中。</translation>
    </message>
    <message>
      <source>`{0}` is the input of `{1}`, and the result would replace it. Save it elsewhere.</source>
      <translation>`{0}` 是 `{1}` 的输入，结果会替换它。请保存到别处。</translation>
    </message>
    <message>
      <source>`{0}` is the kernel's own file. Choose another name for the result.</source>
      <translation>`{0}` 是内核自己的文件。请为结果另选名称。</translation>
    </message>
    <message>
      <source>`{0}` is undefined for {1}, which its mask leaves out. Name the thread in the mask, or keep it from this statement.</source>
      <translation>`{0}` 对{1}是未定义的，因为掩码不包含它。请把该线程写入掩码，或不让它执行这条语句。</translation>
    </message>
    <message>
      <source>`{0}` is updated but never set. It starts as zeros here, but TileLang leaves it as it was in memory. Clear it first, or let the caller pass it.</source>
      <translation>`{0}` 被更新，却从未被赋初值。它在这里从零开始，而 TileLang 会保留内存中原有的内容。请先清零，或让调用方传入。</translation>
    </message>
    <message>
      <source>`{0}` is used earlier in the iteration</source>
      <translation>`{0}` 在本次迭代的前面已被使用</translation>
    </message>
    <message>
      <source>`{0}` is {1}, but must be from {2} to {3}.</source>
      <translation>`{0}` 是 {1}，但必须在 {2} 到 {3} 之间。</translation>
    </message>
    <message>
      <source>`{0}` lacks `{1}`</source>
      <translation>`{0}` 缺少 `{1}`</translation>
    </message>
    <message>
      <source>`{0}` launches nothing. Put its work under `with T.Kernel(...)`.</source>
      <translation>`{0}` 没有启动任何内核。请把它的工作放在 `with T.Kernel(...)` 之下。</translation>
    </message>
    <message>
      <source>`{0}` lies outside `{1}`, whose axis {2} has {3} elements.</source>
      <translation>`{0}` 超出了 `{1}` 的范围，其轴 {2} 有 {3} 个元素。</translation>
    </message>
    <message>
      <source>`{0}` must be a list</source>
      <translation>`{0}` 必须是列表</translation>
    </message>
    <message>
      <source>`{0}` must be a number, not {1}.</source>
      <translation>`{0}` 必须是数，而不是 {1}。</translation>
    </message>
    <message>
      <source>`{0}` must be an integer from {1} to {2}, not {3}.</source>
      <translation>`{0}` 必须是 {1} 到 {2} 之间的整数，而不是 {3}。</translation>
    </message>
    <message>
      <source>`{0}` must be an object</source>
      <translation>`{0}` 必须是对象</translation>
    </message>
    <message>
      <source>`{0}` must come after an `{1}`.</source>
      <translation>`{0}` 必须写在某个 `{1}` 之后。</translation>
    </message>
    <message>
      <source>`{0}` must have {1} numbers here</source>
      <translation>`{0}` 在这里必须有 {1} 个数</translation>
    </message>
    <message>
      <source>`{0}` needs NVRTC {1} or later, but `{2}` is {3}. Run `pip install --target FOLDER nvidia-cuda-nvrtc-cu12`, and give the path of that folder's `libnvrtc.so.12` in WARPGLASS_NVRTC.</source>
      <translation>`{0}` 需要 NVRTC {1} 或更高版本，但 `{2}` 是 {3}。请运行 `pip install --target FOLDER nvidia-cuda-nvrtc-cu12`，并在 WARPGLASS_NVRTC 中给出该文件夹里 `libnvrtc.so.12` 的路径。</translation>
    </message>
    <message>
      <source>`{0}` needs a value for {1}. Set each in the Parameters panel, or add the comment `# warpglass: {2}=...` to the file.</source>
      <translation>`{0}` 需要 {1} 的值。请在“参数”面板中逐个设置，或在文件中加上注释 `# warpglass: {2}=...`。</translation>
    </message>
    <message>
      <source>`{0}` needs a value for {1}. Set each with `--set`, or add the comment `# warpglass: {2}=...` to the file.</source>
      <translation>`{0}` 需要 {1} 的值。请用 `--set` 逐个设置，或在文件中加入注释 `# warpglass: {2}=...`。</translation>
    </message>
    <message>
      <source>`{0}` needs all 32 threads of a warp, but there are only {1}.</source>
      <translation>`{0}` 需要一个 warp 的全部 32 个线程，而这里只有{1}。</translation>
    </message>
    <message>
      <source>`{0}` needs an integer constant.</source>
      <translation>`{0}` 需要整数常量。</translation>
    </message>
    <message>
      <source>`{0}` needs at least one value to try.</source>
      <translation>`{0}` 至少需要一个可尝试的值。</translation>
    </message>
    <message>
      <source>`{0}` needs the argument `{1}`.</source>
      <translation>`{0}` 需要参数 `{1}`。</translation>
    </message>
    <message>
      <source>`{0}` needs the argument `{1}`. It takes ({2}).</source>
      <translation>`{0}` 需要参数 `{1}`。它接受 ({2})。</translation>
    </message>
    <message>
      <source>`{0}` needs {1} values in each thread, and a thread has {2} registers. Use a smaller tile or more threads.</source>
      <translation>`{0}` 需要每个线程持有 {1} 个值，而一个线程只有 {2} 个寄存器。请使用更小的分块或更多的线程。</translation>
    </message>
    <message>
      <source>`{0}` of {1} gave no result.
{2}</source>
      <translation>{1} 中的 `{0}` 没有给出结果。
{2}</translation>
    </message>
    <message>
      <source>`{0}` puts a terminal before the worker, which alters its bytes. Leave out the launcher's terminal option, such as `-t`.</source>
      <translation>`{0}` 在工作进程之前加了一个终端，会改动它的字节。请去掉启动器的终端选项，例如 `-t`。</translation>
    </message>
    <message>
      <source>`{0}` stays in registers, since the threads that compute its rows also multiply them.</source>
      <translation>`{0}` 留在寄存器中，因为计算其各行的线程也负责这些行的乘法。</translation>
    </message>
    <message>
      <source>`{0}` takes one of {1}, not `{2}`.</source>
      <translation>`{0}` 只能是 {1} 之一，而不是 `{2}`。</translation>
    </message>
    <message>
      <source>`{0}` takes whole numbers from {1} to {2}, and has {3}</source>
      <translation>`{0}` 接受 {1} 到 {2} 的整数，而给的是 {3}</translation>
    </message>
    <message>
      <source>`{0}` takes {1} registers in each thread, and a thread of this block has at most {2}, so it spills to memory. Use a smaller tile, or more threads.</source>
      <translation>`{0}` 在每个线程中占 {1} 个寄存器，而此线程块的线程最多有 {2} 个，因此会溢出到内存。请使用更小的分块或更多的线程。</translation>
    </message>
    <message>
      <source>`{0}` was given its value inside a loop or a branch that has ended, and such a value does not outlive its block. Make it a variable first, with `{0} = T.alloc_var(dtype)`.</source>
      <translation>`{0}` 是在已结束的循环或分支内赋值的，这样的值不能在代码块之外使用。请先用 `{0} = T.alloc_var(dtype)` 把它变为变量。</translation>
    </message>
    <message>
      <source>`{0}` would no longer have its value</source>
      <translation>`{0}` 届时已不再是原来的值</translation>
    </message>
    <message>
      <source>`{0}` yields {1} times, but a context manager must yield once.</source>
      <translation>`{0}` 产出了 {1} 次，但上下文管理器必须恰好产出一次。</translation>
    </message>
    <message>
      <source>`{0}`, on line {1} of the PTX, is not declared, and is no special register that the simulator has.</source>
      <translation>PTX 第 {1} 行的 `{0}` 未声明，也不是模拟器支持的特殊寄存器。</translation>
    </message>
    <message>
      <source>`{1}` differs in {0} of its values, and no useful bound on the rounding errors can be derived.</source>
      <translation>`{1}` 有 {0} 个值不同，且无法为舍入误差推导出有用的上界。</translation>
    </message>
    <message>
      <source>a &lt;&lt; b.</source>
      <translation>即 a &lt;&lt; b。</translation>
    </message>
    <message>
      <source>a &gt;&gt; b.</source>
      <translation>即 a &gt;&gt; b。</translation>
    </message>
    <message>
      <source>a TMA load</source>
      <translation>一次 TMA 加载</translation>
    </message>
    <message>
      <source>a TMA store of {0}</source>
      <translation>{0} 的 TMA 存储</translation>
    </message>
    <message>
      <source>a `T.alloc_local` buffer of one axis</source>
      <translation>一维的 `T.alloc_local` 缓冲区</translation>
    </message>
    <message>
      <source>a `while` loop reads a tensor that the kernel writes, so blocks may wait for each other</source>
      <translation>某个 `while` 循环读取内核写入的张量，因此线程块之间可能互相等待</translation>
    </message>
    <message>
      <source>a block does not end by itself</source>
      <translation>有线程块不会自行结束</translation>
    </message>
    <message>
      <source>a block has %1 threads, not %2</source>
      <translation>每个线程块有 %1 个线程而不是 %2 个</translation>
    </message>
    <message>
      <source>a block has at most {0} threads</source>
      <translation>一个线程块至多有 {0} 个线程</translation>
    </message>
    <message>
      <source>a block leaves the tensor cores idle while it reduces</source>
      <translation>线程块做归约时张量核心会空闲</translation>
    </message>
    <message>
      <source>a buffer, a list or a dict</source>
      <translation>缓冲区、列表或字典</translation>
    </message>
    <message>
      <source>a condition or an index on line {0}</source>
      <translation>第 {0} 行的条件或索引</translation>
    </message>
    <message>
      <source>a copy may reach outside `{0}`, and tensor memory has no guarded moves</source>
      <translation>某次复制可能越出 `{0}`，而张量内存没有带条件的搬运</translation>
    </message>
    <message>
      <source>a cp.async of {0}</source>
      <translation>{0} 的 cp.async</translation>
    </message>
    <message>
      <source>a dict</source>
      <translation>一个字典</translation>
    </message>
    <message>
      <source>a file's name</source>
      <translation>一个文件名</translation>
    </message>
    <message>
      <source>a function</source>
      <translation>一个函数</translation>
    </message>
    <message>
      <source>a gemm reads tensor memory only if it also accumulates there, and `{0}` is not</source>
      <translation>gemm 只有在张量内存中累加时才能读取张量内存，而 `{0}` 不在其中</translation>
    </message>
    <message>
      <source>a list of lanes</source>
      <translation>分量的列表</translation>
    </message>
    <message>
      <source>a list, a tuple or a range</source>
      <translation>列表、元组或 range</translation>
    </message>
    <message>
      <source>a member of `T.GemmWarpPolicy`</source>
      <translation>`T.GemmWarpPolicy` 的一个成员</translation>
    </message>
    <message>
      <source>a multiply's instructions would straddle its swizzle atoms</source>
      <translation>乘法指令会跨越它的 swizzle atom</translation>
    </message>
    <message>
      <source>a name</source>
      <translation>一个名称</translation>
    </message>
    <message>
      <source>a nibble for each {0} dense columns</source>
      <translation>每 {0} 个稠密列一个半字节</translation>
    </message>
    <message>
      <source>a number</source>
      <translation>一个数</translation>
    </message>
    <message>
      <source>a number from 2 to {0}</source>
      <translation>2 到 {0} 之间的数</translation>
    </message>
    <message>
      <source>a number of the block's threads</source>
      <translation>不超过线程块大小的线程数</translation>
    </message>
    <message>
      <source>a number of threads</source>
      <translation>一个线程数</translation>
    </message>
    <message>
      <source>a pair of floats, of the same dtype as the others</source>
      <translation>一对浮点数，其 dtype 与其他各对相同</translation>
    </message>
    <message>
      <source>a positive number of blocks</source>
      <translation>正的线程块数</translation>
    </message>
    <message>
      <source>a positive number of rows</source>
      <translation>正的行数</translation>
    </message>
    <message>
      <source>a power of two up to 32</source>
      <translation>不超过 32 的 2 的幂</translation>
    </message>
    <message>
      <source>a side of the box is not between 1 and 256</source>
      <translation>box 的某条边不在 1 到 256 之间</translation>
    </message>
    <message>
      <source>a slice of `{0}`</source>
      <translation>`{0}` 的切片</translation>
    </message>
    <message>
      <source>a small number of groups</source>
      <translation>一个较小的组数</translation>
    </message>
    <message>
      <source>a string</source>
      <translation>一个字符串</translation>
    </message>
    <message>
      <source>a tcgen05 instruction of {0}</source>
      <translation>{0} 的 tcgen05 指令</translation>
    </message>
    <message>
      <source>a tensor map cannot describe an empty tensor, and `{0}` may be one</source>
      <translation>张量映射不能描述空张量，而 `{0}` 可能为空</translation>
    </message>
    <message>
      <source>a tensor map's strides are from 1 to 2^37, and `{0}` has the stride {1}</source>
      <translation>张量映射的步长须在 1 到 2^37 之间，而 `{0}` 的步长为 {1}</translation>
    </message>
    <message>
      <source>a tensor's name has only letters, digits and `_`, unlike `{0}`</source>
      <translation>张量名只能含字母、数字和 `_`，而 `{0}` 不是</translation>
    </message>
    <message>
      <source>a tensor's type</source>
      <translation>张量的类型</translation>
    </message>
    <message>
      <source>a thread holds `{1}` in runs of only {0}</source>
      <translation>一个线程持有的 `{1}` 每段只有 {0} 个连续值</translation>
    </message>
    <message>
      <source>a thread starts with {0} registers, so the request on line {1} goes the wrong way</source>
      <translation>线程起初有 {0} 个寄存器，因此第 {1} 行请求的增减方向反了</translation>
    </message>
    <message>
      <source>a type</source>
      <translation>一个类型</translation>
    </message>
    <message>
      <source>a value</source>
      <translation>一个值</translation>
    </message>
    <message>
      <source>a value to look for</source>
      <translation>一个要查找的值</translation>
    </message>
    <message>
      <source>a variable or a function</source>
      <translation>一个变量或函数</translation>
    </message>
    <message>
      <source>a view or a pointer needs it row-major</source>
      <translation>某个视图或指针要求它是行主序</translation>
    </message>
    <message>
      <source>a warpgroup makes a second request on line {0}</source>
      <translation>某个 warpgroup 在第 {0} 行发出了第二次请求</translation>
    </message>
    <message>
      <source>a wgmma of {0}</source>
      <translation>{0} 的 wgmma</translation>
    </message>
    <message>
      <source>a whole buffer</source>
      <translation>一个完整的缓冲区</translation>
    </message>
    <message>
      <source>a whole buffer and its layout</source>
      <translation>一个完整的缓冲区及其布局</translation>
    </message>
    <message>
      <source>allowed %1</source>
      <translation>允许 %1</translation>
    </message>
    <message>
      <source>along the rows</source>
      <translation>沿行读取</translation>
    </message>
    <message>
      <source>an element in shared memory</source>
      <translation>共享内存中的一个元素</translation>
    </message>
    <message>
      <source>an estimated {0} µs on the {1}, where the floor is {2} µs</source>
      <translation>在 {1} 上估计的 {0} µs（下限为 {2} µs）</translation>
    </message>
    <message>
      <source>an imaginary number</source>
      <translation>虚数</translation>
    </message>
    <message>
      <source>an indented block</source>
      <translation>缩进的代码块</translation>
    </message>
    <message>
      <source>an instruction</source>
      <translation>一条指令</translation>
    </message>
    <message>
      <source>an integer</source>
      <translation>一个整数</translation>
    </message>
    <message>
      <source>an iterator with an item left</source>
      <translation>还有剩余元素的迭代器</translation>
    </message>
    <message>
      <source>an object of this class</source>
      <translation>此类的一个对象</translation>
    </message>
    <message>
      <source>an operand</source>
      <translation>一个操作数</translation>
    </message>
    <message>
      <source>an unset size counts as {0}</source>
      <translation>未设置的尺寸按 {0} 计</translation>
    </message>
    <message>
      <source>another thread rewrites this byte, so one of them loses its bits</source>
      <translation>另一个线程也会重写此字节，因此其中一方的位会丢失</translation>
    </message>
    <message>
      <source>argument {0}, counted from 0, has {1} bytes, and its parameter has {2}</source>
      <translation>第 {0} 个参数（从 0 数起）有 {1} 字节，而对应的形参有 {2} 字节</translation>
    </message>
    <message>
      <source>argument {0}, counted from 0, is {1}, and its parameter is {2}</source>
      <translation>第 {0} 个参数（从 0 数起）是 {1}，而对应的形参是 {2}</translation>
    </message>
    <message>
      <source>arithmetic</source>
      <translation>算术运算</translation>
    </message>
    <message>
      <source>arrival</source>
      <translation>到达</translation>
    </message>
    <message>
      <source>arrives at {0} in its phase {2} on line {1}</source>
      <translation>在第 {1} 行到达 {0}（阶段 {2}）</translation>
    </message>
    <message>
      <source>assumed</source>
      <translation>假定</translation>
    </message>
    <message>
      <source>at least one count</source>
      <translation>至少一个计数</translation>
    </message>
    <message>
      <source>bank</source>
      <translation>bank</translation>
    </message>
    <message>
      <source>bank {0}</source>
      <translation>bank {0}</translation>
    </message>
    <message>
      <source>barrier</source>
      <translation>屏障</translation>
    </message>
    <message>
      <source>barriers number %1, not %2</source>
      <translation>屏障有 %1 个而不是 %2 个</translation>
    </message>
    <message>
      <source>best so far</source>
      <translation>目前最佳</translation>
    </message>
    <message>
      <source>bit %1 is %2</source>
      <translation>位 %1 是 %2</translation>
    </message>
    <message>
      <source>bits %1–%2</source>
      <translation>位 %1–%2</translation>
    </message>
    <message>
      <source>bits {0}–{1} are {2}</source>
      <translation>第 {0}–{1} 位是 {2}</translation>
    </message>
    <message>
      <source>bits {0}–{1} of `{2}`</source>
      <translation>`{2}` 的第 {0}–{1} 位</translation>
    </message>
    <message>
      <source>bits {0}–{1}: {2}</source>
      <translation>第 {0}–{1} 位：{2}</translation>
    </message>
    <message>
      <source>block-scaled multiply with one {0} scale for {1} values</source>
      <translation>每 {1} 个值用一个 {0} 缩放因子的块缩放乘法</translation>
    </message>
    <message>
      <source>both iterations would hold a stage of `{0}`</source>
      <translation>两次迭代都会占用 `{0}` 的一个流水级</translation>
    </message>
    <message>
      <source>bound %1</source>
      <translation>上界 %1</translation>
    </message>
    <message>
      <source>by TMA</source>
      <translation>由 TMA 完成</translation>
    </message>
    <message>
      <source>by the tensor cores</source>
      <translation>由张量核心完成</translation>
    </message>
    <message>
      <source>byte</source>
      <translation>字节</translation>
    </message>
    <message>
      <source>byte ownership is switched off, so elements are distributed one by one</source>
      <translation>字节所有权已关闭，因此元素被逐个分配</translation>
    </message>
    <message>
      <source>byte {0}</source>
      <translation>字节 {0}</translation>
    </message>
    <message>
      <source>byte {0} of `{1}`</source>
      <translation>`{1}` 的第 {0} 字节</translation>
    </message>
    <message>
      <source>byte {0}, bits {1}–{2}</source>
      <translation>字节 {0}，位 {1}–{2}</translation>
    </message>
    <message>
      <source>bytes with two writers: {0}</source>
      <translation>有两个写入者的字节：{0}</translation>
    </message>
    <message>
      <source>bytes {0} to {1}</source>
      <translation>第 {0} 到 {1} 字节</translation>
    </message>
    <message>
      <source>call</source>
      <translation>调用</translation>
    </message>
    <message>
      <source>coloured by lane</source>
      <translation>按 lane 着色</translation>
    </message>
    <message>
      <source>column</source>
      <translation>列</translation>
    </message>
    <message>
      <source>column {0}</source>
      <translation>第 {0} 列</translation>
    </message>
    <message>
      <source>column {0} of {1}: {2}</source>
      <translation>{1} 的第 {0} 列：{2}</translation>
    </message>
    <message>
      <source>column {0}, bits {1}–{2}</source>
      <translation>第 {0} 列，位 {1}–{2}</translation>
    </message>
    <message>
      <source>columns {0}</source>
      <translation>列 {0}</translation>
    </message>
    <message>
      <source>comment</source>
      <translation>注释</translation>
    </message>
    <message>
      <source>computed from {0}</source>
      <translation>由 {0} 算出</translation>
    </message>
    <message>
      <source>contents</source>
      <translation>内容</translation>
    </message>
    <message>
      <source>copy in flight, a colour a stage</source>
      <translation>进行中的复制，每级一种颜色</translation>
    </message>
    <message>
      <source>cuBLAS could not run any of the kernels that it proposed.</source>
      <translation>cuBLAS 推荐的内核一个也无法运行。</translation>
    </message>
    <message>
      <source>cuBLAS failed to set up, with status {0}.</source>
      <translation>cuBLAS 初始化失败，状态为 {0}。</translation>
    </message>
    <message>
      <source>cuBLAS has no kernel for {0} times {1} into {2} with these sizes and transposes.</source>
      <translation>对于这些尺寸和转置方式，cuBLAS 没有 {0} 乘 {1} 得 {2} 的内核。</translation>
    </message>
    <message>
      <source>cuBLAS has no multiply for {0}.</source>
      <translation>cuBLAS 没有 {0} 的乘法。</translation>
    </message>
    <message>
      <source>cuBLAS's result differs from the kernel's by {0} of its norm, so the two may not do the same job.</source>
      <translation>cuBLAS 的结果与内核的结果相差其范数的 {0}，两者做的可能不是同一件事。</translation>
    </message>
    <message>
      <source>cuBLAS, the baseline of timings, was not found. Run `pip install nvidia-cublas`, or give the path of libcublasLt in WARPGLASS_CUBLAS.</source>
      <translation>未找到用作计时基准的 cuBLAS。请运行 `pip install nvidia-cublas`，或在 WARPGLASS_CUBLAS 中给出 libcublasLt 的路径。</translation>
    </message>
    <message>
      <source>default</source>
      <translation>默认</translation>
    </message>
    <message>
      <source>depth of a gemm</source>
      <translation>gemm 的深度</translation>
    </message>
    <message>
      <source>different groups of threads use it</source>
      <translation>不同的线程组都在使用它</translation>
    </message>
    <message>
      <source>e to this power.</source>
      <translation>e 的幂。</translation>
    </message>
    <message>
      <source>each argument is an object with one field, `tensor`, `tensor_map` or a dtype, unlike {0}</source>
      <translation>每个参数是只有一个字段的对象，字段为 `tensor`、`tensor_map` 或数据类型，而 {0} 不是</translation>
    </message>
    <message>
      <source>each of the {0} threads can have all {1} registers without them</source>
      <translation>即使没有这些预算，{0} 个线程也都能各得全部 {1} 个寄存器</translation>
    </message>
    <message>
      <source>edited</source>
      <translation>已编辑</translation>
    </message>
    <message>
      <source>element {0}</source>
      <translation>元素 {0}</translation>
    </message>
    <message>
      <source>elements {0}</source>
      <translation>元素 {0}</translation>
    </message>
    <message>
      <source>elements {0} to {1}</source>
      <translation>元素 {0} 到 {1}</translation>
    </message>
    <message>
      <source>error %1</source>
      <translation>误差 %1</translation>
    </message>
    <message>
      <source>every bit matches</source>
      <translation>逐位一致</translation>
    </message>
    <message>
      <source>failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>field order</source>
      <translation>字段顺序</translation>
    </message>
    <message>
      <source>final timing</source>
      <translation>最终计时</translation>
    </message>
    <message>
      <source>first run</source>
      <translation>首次运行</translation>
    </message>
    <message>
      <source>fragment</source>
      <translation>片段</translation>
    </message>
    <message>
      <source>from {0}</source>
      <translation>来自 {0}</translation>
    </message>
    <message>
      <source>global</source>
      <translation>全局内存</translation>
    </message>
    <message>
      <source>go to line %1</source>
      <translation>转到第 %1 行</translation>
    </message>
    <message>
      <source>holds %1</source>
      <translation>值为 %1</translation>
    </message>
    <message>
      <source>holds %1, just written</source>
      <translation>值为 %1，刚写入</translation>
    </message>
    <message>
      <source>holds %1, just written by line %2</source>
      <translation>值为 %1，刚由第 %2 行写入</translation>
    </message>
    <message>
      <source>holds %1, written by line %2</source>
      <translation>值为 %1，由第 %2 行写入</translation>
    </message>
    <message>
      <source>im2col needs three axes or more, and a box of pixels by channels</source>
      <translation>im2col 需要至少三个轴，且盒的形状为像素数乘通道数</translation>
    </message>
    <message>
      <source>is</source>
      <translation>实为</translation>
    </message>
    <message>
      <source>it cannot be masked, and the part of `{0}` is not proven to lie inside it</source>
      <translation>它不能加掩码，而无法证明所取的部分位于 `{0}` 之内</translation>
    </message>
    <message>
      <source>it cannot convert, and `{0}` is {1} while `{2}` is {3}</source>
      <translation>它不能转换类型，而 `{0}` 是 {1}，`{2}` 是 {3}</translation>
    </message>
    <message>
      <source>it cannot transpose `{0}`, which is not in shared memory</source>
      <translation>它无法转置不在共享内存中的 `{0}`</translation>
    </message>
    <message>
      <source>it fills only part of `{0}`, or `{0}` has a view</source>
      <translation>它只填充 `{0}` 的一部分，或 `{0}` 有视图</translation>
    </message>
    <message>
      <source>it has a barrier of its own</source>
      <translation>它有自己的屏障</translation>
    </message>
    <message>
      <source>it has more than 1 MiB</source>
      <translation>它超过 1 MiB</translation>
    </message>
    <message>
      <source>it has no form for {0} by {1}</source>
      <translation>它没有 {0} 乘 {1} 的形式</translation>
    </message>
    <message>
      <source>it has {0} axes and the box has {1}; both must have the same, from 1 to 5</source>
      <translation>它有 {0} 个轴，而 box 有 {1} 个；两者必须相同，且在 1 到 5 之间</translation>
    </message>
    <message>
      <source>it is also viewed in another shape</source>
      <translation>它还有另一种形状的视图</translation>
    </message>
    <message>
      <source>it is empty</source>
      <translation>它是空的</translation>
    </message>
    <message>
      <source>it is issued by a whole warpgroup of {0} threads, and {1} threads from number {2} run this gemm</source>
      <translation>它由 {0} 个线程的完整 warpgroup 发出，而执行此 gemm 的是从 {2} 号起的 {1} 个线程</translation>
    </message>
    <message>
      <source>it is nested too deeply</source>
      <translation>它嵌套过深</translation>
    </message>
    <message>
      <source>it is not JSON ({0})</source>
      <translation>它不是 JSON（{0}）</translation>
    </message>
    <message>
      <source>it is not an asynchronous copy</source>
      <translation>它不是异步复制</translation>
    </message>
    <message>
      <source>it is updated by an atomic</source>
      <translation>它被原子操作更新</translation>
    </message>
    <message>
      <source>it pads with zeros, and the safe value of `{0}` is {1}</source>
      <translation>它用零填充，而 `{0}` 的安全值是 {1}</translation>
    </message>
    <message>
      <source>it reads B from shared memory, and `{0}` is a fragment</source>
      <translation>它从共享内存读取 B，而 `{0}` 是片段</translation>
    </message>
    <message>
      <source>it reads only its own swizzle atoms, and line {0} gives `{1}` another layout</source>
      <translation>它只读取自己的 swizzle atom，而第 {0} 行为 `{1}` 指定了另一种布局</translation>
    </message>
    <message>
      <source>it reads {0} from shared memory, and `{1}` is not there</source>
      <translation>它从共享内存读取 {0}，而 `{1}` 不在那里</translation>
    </message>
    <message>
      <source>it stands under a condition or in an inner loop</source>
      <translation>它位于条件之下或内层循环中</translation>
    </message>
    <message>
      <source>it takes a kernel's own tensors of up to {0} axes, and `{1}` is not one</source>
      <translation>它只接受内核自己的、最多 {0} 个轴的张量，而 `{1}` 不是</translation>
    </message>
    <message>
      <source>it takes {0} values along K, and only {1} are left for it</source>
      <translation>它沿 K 取 {0} 个值，而留给它的只有 {1} 个</translation>
    </message>
    <message>
      <source>it would not see this kernel's own writes to `{0}`</source>
      <translation>它看不到此内核自己对 `{0}` 的写入</translation>
    </message>
    <message>
      <source>its %1 %2</source>
      <translation>其为 %1 %2</translation>
    </message>
    <message>
      <source>its accumulator `{0}` is not a fragment</source>
      <translation>它的累加器 `{0}` 不是片段</translation>
    </message>
    <message>
      <source>its addresses depend on data</source>
      <translation>其地址取决于数据</translation>
    </message>
    <message>
      <source>its boxes land as dense rows on {0}-byte boundaries, and this part of `{1}` cannot be cut so</source>
      <translation>它的 box 以紧密的行落在 {0} 字节边界上，而 `{1}` 的这一部分无法这样切分</translation>
    </message>
    <message>
      <source>its coordinates have 32 bits, and an axis of `{0}` has {1} elements</source>
      <translation>它的坐标只有 32 位，而 `{0}` 的某个轴有 {1} 个元素</translation>
    </message>
    <message>
      <source>its copies</source>
      <translation>它的复制</translation>
    </message>
    <message>
      <source>its loop has more than {0} statements</source>
      <translation>它所在的循环有 {0} 条以上的语句</translation>
    </message>
    <message>
      <source>its multiplies</source>
      <translation>它的乘法</translation>
    </message>
    <message>
      <source>its rows of {0} elements are no multiple of 16 bytes</source>
      <translation>它每行 {0} 个元素，不是 16 字节的倍数</translation>
    </message>
    <message>
      <source>its stages would not fit in shared memory beside the other buffers</source>
      <translation>它的各级无法与其他缓冲区一起放入共享内存</translation>
    </message>
    <message>
      <source>its stores</source>
      <translation>它的存储</translation>
    </message>
    <message>
      <source>its stride of {0} elements is no multiple of 16 bytes</source>
      <translation>其步长 {0} 个元素不是 16 字节的倍数</translation>
    </message>
    <message>
      <source>its threads must count from 0 without gaps, as a sum of digits of the indices such as `i % 8 * 4 + j // 2`</source>
      <translation>它的线程编号必须从 0 开始且连续，并写成索引各数位之和，例如 `i % 8 * 4 + j // 2`</translation>
    </message>
    <message>
      <source>its width must divide the {0} columns of a warpgroup</source>
      <translation>它的宽度必须整除一个 warpgroup 的 {0} 列</translation>
    </message>
    <message>
      <source>lane</source>
      <translation>lane</translation>
    </message>
    <message>
      <source>lane %1</source>
      <translation>lane %1</translation>
    </message>
    <message>
      <source>lane {0}</source>
      <translation>lane {0}</translation>
    </message>
    <message>
      <source>lane {0} (reached by warp {1} of a warpgroup)</source>
      <translation>lane {0}（由 warpgroup 中的 warp {1} 访问）</translation>
    </message>
    <message>
      <source>lane {0} of tensor memory</source>
      <translation>张量内存的 lane {0}</translation>
    </message>
    <message>
      <source>lane {0}, column {1} of `{2}`</source>
      <translation>`{2}` 的 lane {0}、第 {1} 列</translation>
    </message>
    <message>
      <source>latency</source>
      <translation>延迟</translation>
    </message>
    <message>
      <source>line %1</source>
      <translation>第 %1 行</translation>
    </message>
    <message>
      <source>line %1 also uses %2</source>
      <translation>第 %1 行还使用了 %2</translation>
    </message>
    <message>
      <source>line %1 no longer uses %2</source>
      <translation>第 %1 行不再使用 %2</translation>
    </message>
    <message>
      <source>line %1 of %2</source>
      <translation>%2 第 %1 行</translation>
    </message>
    <message>
      <source>line %1 uses %2, not %3</source>
      <translation>第 %1 行使用 %2 而不是 %3</translation>
    </message>
    <message>
      <source>line {0}</source>
      <translation>第 {0} 行</translation>
    </message>
    <message>
      <source>line {0} has a gemm under a condition or in an inner loop</source>
      <translation>第 {0} 行有位于条件之下或内层循环中的 gemm</translation>
    </message>
    <message>
      <source>line {0} needs `{1}`, and too little other work can come between</source>
      <translation>第 {0} 行需要 `{1}`，而可以插在中间的其他工作太少</translation>
    </message>
    <message>
      <source>line {0} waits, prints or leaves the loop, so nothing may move past it</source>
      <translation>第 {0} 行会等待、打印或跳出循环，因此任何语句都不能越过它</translation>
    </message>
    <message>
      <source>line {0}, which reads stage {1}</source>
      <translation>第 {0} 行，读取第 {1} 级</translation>
    </message>
    <message>
      <source>line {0}: atomic</source>
      <translation>第 {0} 行：原子操作</translation>
    </message>
    <message>
      <source>line {0}: read</source>
      <translation>第 {0} 行：读</translation>
    </message>
    <message>
      <source>line {0}: write</source>
      <translation>第 {0} 行：写</translation>
    </message>
    <message>
      <source>line {1} allocates `{0}`, and gives it no values</source>
      <translation>第 {1} 行分配了 `{0}`，但没有给它赋值</translation>
    </message>
    <message>
      <source>line {1} gives `{0}` its shape</source>
      <translation>第 {1} 行确定了 `{0}` 的形状</translation>
    </message>
    <message>
      <source>local</source>
      <translation>局部</translation>
    </message>
    <message>
      <source>made by the compiler</source>
      <translation>由编译器生成</translation>
    </message>
    <message>
      <source>made in the kernel</source>
      <translation>在内核中生成</translation>
    </message>
    <message>
      <source>matches</source>
      <translation>一致</translation>
    </message>
    <message>
      <source>memory</source>
      <translation>内存</translation>
    </message>
    <message>
      <source>missing</source>
      <translation>缺失</translation>
    </message>
    <message>
      <source>more than one block touches the same element of `{0}`</source>
      <translation>不止一个线程块访问 `{0}` 的同一元素</translation>
    </message>
    <message>
      <source>narrower accesses spread this small tile over more threads</source>
      <translation>较窄的访问能把这个小分块分给更多线程</translation>
    </message>
    <message>
      <source>needs a GPU</source>
      <translation>需要 GPU</translation>
    </message>
    <message>
      <source>neighbouring values of `{0}` are not proven to be neighbours in `{1}`</source>
      <translation>无法证明 `{0}` 中相邻的值在 `{1}` 中也相邻</translation>
    </message>
    <message>
      <source>never written</source>
      <translation>从未写入</translation>
    </message>
    <message>
      <source>no address that is used</source>
      <translation>没有会被用到的地址</translation>
    </message>
    <message>
      <source>no bank conflicts</source>
      <translation>无 bank 冲突</translation>
    </message>
    <message>
      <source>no change</source>
      <translation>无改动</translation>
    </message>
    <message>
      <source>no pipelined loop has a TMA load that alone fills its buffer and that can run ahead</source>
      <translation>没有哪个流水线循环含有独自填满其缓冲区且能提前执行的 TMA 加载</translation>
    </message>
    <message>
      <source>no swizzle</source>
      <translation>无 swizzle</translation>
    </message>
    <message>
      <source>no thread</source>
      <translation>无线程</translation>
    </message>
    <message>
      <source>no {0} that is read</source>
      <translation>没有会被读取的 {0}</translation>
    </message>
    <message>
      <source>none of {0}, which is in shared memory</source>
      <translation>不持有 {0}（它在共享内存中）</translation>
    </message>
    <message>
      <source>not held at this moment</source>
      <translation>此刻未持有</translation>
    </message>
    <message>
      <source>not written yet</source>
      <translation>尚未写入</translation>
    </message>
    <message>
      <source>nvdisasm, which shows SASS, was not found. Run `warpglass-get-nvrtc` (in a checkout, `./run`), or `pip install nvidia-cuda-nvdisasm`, or give its path in WARPGLASS_NVDISASM.</source>
      <translation>未找到用于显示 SASS 的 nvdisasm。请运行 `warpglass-get-nvrtc`（在源码目录中则是 `./run`）或 `pip install nvidia-cuda-nvdisasm`，或在 WARPGLASS_NVDISASM 中给出其路径。</translation>
    </message>
    <message>
      <source>of %1</source>
      <translation>共 %1</translation>
    </message>
    <message>
      <source>of %1 judged</source>
      <translation>共判定 %1 个</translation>
    </message>
    <message>
      <source>of each row</source>
      <translation>每行一个</translation>
    </message>
    <message>
      <source>on its way, by the copy of line %1</source>
      <translation>正由第 %1 行的复制传输</translation>
    </message>
    <message>
      <source>one 8 × 8 matrix</source>
      <translation>1 个 8 × 8 矩阵</translation>
    </message>
    <message>
      <source>one element of each row</source>
      <translation>每行一个元素</translation>
    </message>
    <message>
      <source>one of Python's own types</source>
      <translation>Python 的一种内置类型</translation>
    </message>
    <message>
      <source>only T.copy, T.fill and a gemm reach tensor memory, and line {0} uses `{1}` otherwise</source>
      <translation>只有 T.copy、T.fill 和 gemm 能访问张量内存，而第 {0} 行以其他方式使用了 `{1}`</translation>
    </message>
    <message>
      <source>only a swizzle of 128 bytes has atoms of 32</source>
      <translation>只有 128 字节的 swizzle 才有 32 字节的单元</translation>
    </message>
    <message>
      <source>only a whole warpgroup of {0} threads reaches all of `{1}` in tensor memory, and {2} threads from number {3} use it</source>
      <translation>只有 {0} 个线程的完整 warpgroup 才能访问张量内存中的整个 `{1}`，而使用它的是从编号 {3} 起的 {2} 个线程</translation>
    </message>
    <message>
      <source>only an asynchronous T.copy from global to shared memory can be issued ahead, and none here qualifies</source>
      <translation>只有从全局内存到共享内存的异步 T.copy 才能提前发出，而这里没有符合条件的</translation>
    </message>
    <message>
      <source>only the first iterations are shown</source>
      <translation>只显示了最初几次迭代</translation>
    </message>
    <message>
      <source>operand A</source>
      <translation>操作数 A</translation>
    </message>
    <message>
      <source>operand B</source>
      <translation>操作数 B</translation>
    </message>
    <message>
      <source>operands must start on a multiple of {0} rows and {1} bytes in rows of whole 16-byte chunks, and the part of `{2}` starts at [{3}, {4}] in rows of {5}</source>
      <translation>操作数必须从 {0} 行和 {1} 字节的倍数处开始，且每行由完整的 16 字节块组成，而 `{2}` 的这一部分从 [{3}, {4}] 开始，每行 {5}</translation>
    </message>
    <message>
      <source>order of blocks</source>
      <translation>线程块顺序</translation>
    </message>
    <message>
      <source>other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>other rules</source>
      <translation>规则不同</translation>
    </message>
    <message>
      <source>over (%1), with each chunk's address</source>
      <translation>两轴为 (%1)，标有各小块的地址</translation>
    </message>
    <message>
      <source>peak %1 TFLOP/s, %2 TB/s</source>
      <translation>峰值 %1 TFLOP/s，%2 TB/s</translation>
    </message>
    <message>
      <source>per thread</source>
      <translation>每线程</translation>
    </message>
    <message>
      <source>phase %1</source>
      <translation>阶段 %1</translation>
    </message>
    <message>
      <source>phase {0}, of parity {1}</source>
      <translation>阶段 {0}，奇偶性 {1}</translation>
    </message>
    <message>
      <source>pipeline stages</source>
      <translation>流水线级数</translation>
    </message>
    <message>
      <source>producer</source>
      <translation>生产者</translation>
    </message>
    <message>
      <source>project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>pruned</source>
      <translation>已剪除</translation>
    </message>
    <message>
      <source>recorded</source>
      <translation>已记录</translation>
    </message>
    <message>
      <source>register</source>
      <translation>寄存器</translation>
    </message>
    <message>
      <source>register {0}</source>
      <translation>寄存器 {0}</translation>
    </message>
    <message>
      <source>register {0} of {1}: {2}</source>
      <translation>{1} 的寄存器 {0}：{2}</translation>
    </message>
    <message>
      <source>register {0}, bit {1}</source>
      <translation>寄存器 {0}，位 {1}</translation>
    </message>
    <message>
      <source>register {0}, bits {1}–{2}</source>
      <translation>寄存器 {0}，位 {1}–{2}</translation>
    </message>
    <message>
      <source>registers</source>
      <translation>寄存器</translation>
    </message>
    <message>
      <source>registers {0}–{1}</source>
      <translation>寄存器 {0}–{1}</translation>
    </message>
    <message>
      <source>rows {0}</source>
      <translation>行 {0}</translation>
    </message>
    <message>
      <source>runs if `%1`</source>
      <translation>当 `%1` 时运行</translation>
    </message>
    <message>
      <source>runs unless `%1`</source>
      <translation>除非 `%1`，否则运行</translation>
    </message>
    <message>
      <source>sector {0}</source>
      <translation>扇区 {0}</translation>
    </message>
    <message>
      <source>sectors: %1</source>
      <translation>扇区：%1</translation>
    </message>
    <message>
      <source>seed</source>
      <translation>种子</translation>
    </message>
    <message>
      <source>selects {0} of dense columns {1}–{2}</source>
      <translation>从稠密列 {1}–{2} 中选取 {0} 列</translation>
    </message>
    <message>
      <source>shapes</source>
      <translation>形状</translation>
    </message>
    <message>
      <source>shared</source>
      <translation>共享内存</translation>
    </message>
    <message>
      <source>shared memory</source>
      <translation>共享内存</translation>
    </message>
    <message>
      <source>shared memory is %1, not %2</source>
      <translation>共享内存为 %1 而不是 %2</translation>
    </message>
    <message>
      <source>short timing</source>
      <translation>简短计时</translation>
    </message>
    <message>
      <source>should be</source>
      <translation>应为</translation>
    </message>
    <message>
      <source>should be %1</source>
      <translation>应为 %1</translation>
    </message>
    <message>
      <source>showing {0}</source>
      <translation>显示 {0}</translation>
    </message>
    <message>
      <source>simulate to see its thread</source>
      <translation>用模拟器运行可查看其线程</translation>
    </message>
    <message>
      <source>single elements are used outside T.Parallel, so every thread holds them all</source>
      <translation>在 T.Parallel 之外使用了单个元素，因此每个线程都持有全部元素</translation>
    </message>
    <message>
      <source>single elements of it are used outside T.Parallel</source>
      <translation>它的单个元素在 T.Parallel 之外被使用</translation>
    </message>
    <message>
      <source>size of the problem</source>
      <translation>问题规模</translation>
    </message>
    <message>
      <source>some addresses depend on data</source>
      <translation>部分地址取决于数据</translation>
    </message>
    <message>
      <source>some text to replace</source>
      <translation>要替换的文本</translation>
    </message>
    <message>
      <source>sparse metadata</source>
      <translation>稀疏元数据</translation>
    </message>
    <message>
      <source>sparse multiply</source>
      <translation>稀疏乘法</translation>
    </message>
    <message>
      <source>spills</source>
      <translation>溢出</translation>
    </message>
    <message>
      <source>spread %1%</source>
      <translation>波动 %1%</translation>
    </message>
    <message>
      <source>stage %1</source>
      <translation>第 %1 级</translation>
    </message>
    <message>
      <source>start</source>
      <translation>起点</translation>
    </message>
    <message>
      <source>statement</source>
      <translation>语句</translation>
    </message>
    <message>
      <source>tcgen05 has only been assembled and simulated, never run on a GPU.</source>
      <translation>tcgen05 只经过汇编和模拟，从未在 GPU 上运行。</translation>
    </message>
    <message>
      <source>tensor cores</source>
      <translation>张量核心</translation>
    </message>
    <message>
      <source>tensor memory</source>
      <translation>张量内存</translation>
    </message>
    <message>
      <source>tensor memory holds matrices of 8, 16 or 32-bit values, with no views, and `{0}` is not one</source>
      <translation>张量内存只存放 8、16 或 32 位值的矩阵，且不能有视图，而 `{0}` 不符合</translation>
    </message>
    <message>
      <source>tensor memory is used in blocks of {0} rows by {1} values, and `{2}` is {3} x {4}, of which {5} x {6} from [{7}, {8}] are used</source>
      <translation>张量内存以 {0} 行 × {1} 个值为单位使用，而 `{2}` 是 {3} x {4}，用到的是从 [{7}, {8}] 起的 {5} x {6}</translation>
    </message>
    <message>
      <source>tensor-core multiply</source>
      <translation>张量核心乘法</translation>
    </message>
    <message>
      <source>that is done only in a T.Pipelined loop with a producer; elsewhere more resident blocks hide the wait</source>
      <translation>只有带生产者的 T.Pipelined 循环才这样做；其他情况下由更多常驻线程块来掩盖等待</translation>
    </message>
    <message>
      <source>that needs aligned pieces of {0} bytes, and axis {1} of `{2}` has the stride {3}</source>
      <translation>那需要按 {0} 字节对齐的小段，而 `{2}` 的轴 {1} 的步幅是 {3}</translation>
    </message>
    <message>
      <source>that needs aligned pieces of {0} bytes, and the layout given for `{1}` does not keep them so</source>
      <translation>那需要按 {0} 字节对齐的小段，而为 `{1}` 指定的布局不能保证这一点</translation>
    </message>
    <message>
      <source>that needs aligned pieces of {0} bytes, which is {1} values of {2}</source>
      <translation>那需要对齐的 {0} 字节段，即 {1} 个 {2} 值</translation>
    </message>
    <message>
      <source>the CUDA gains %1 lines and loses %2</source>
      <translation>CUDA 代码增加 %1 行、减少 %2 行</translation>
    </message>
    <message>
      <source>the CUDA has its lines in another order</source>
      <translation>CUDA 代码各行的顺序不同</translation>
    </message>
    <message>
      <source>the address of row {0}</source>
      <translation>第 {0} 行的地址</translation>
    </message>
    <message>
      <source>the barrier's count of arrivals</source>
      <translation>屏障的到达计数</translation>
    </message>
    <message>
      <source>the block ends</source>
      <translation>线程块结束</translation>
    </message>
    <message>
      <source>the block is about to execute line {0}</source>
      <translation>线程块即将执行第 {0} 行</translation>
    </message>
    <message>
      <source>the box's rows have {0} bytes and its swizzle {1}</source>
      <translation>box 每行 {0} 字节，而其 swizzle 为 {1} 字节</translation>
    </message>
    <message>
      <source>the box's rows of {0} elements are no multiple of 16 bytes</source>
      <translation>box 每行 {0} 个元素，不是 16 字节的倍数</translation>
    </message>
    <message>
      <source>the buffer `{0}`</source>
      <translation>缓冲区 `{0}`</translation>
    </message>
    <message>
      <source>the conversion `r`, `s` or `a`</source>
      <translation>转换符 `r`、`s` 或 `a`</translation>
    </message>
    <message>
      <source>the end of the line</source>
      <translation>行尾</translation>
    </message>
    <message>
      <source>the end of the string</source>
      <translation>字符串的结尾</translation>
    </message>
    <message>
      <source>the expected values</source>
      <translation>期望值</translation>
    </message>
    <message>
      <source>the field at byte {0} ends after its struct of {1} bytes</source>
      <translation>位于第 {0} 字节的字段超出了它所在的 {1} 字节的结构体</translation>
    </message>
    <message>
      <source>the fragment is kept in shared memory</source>
      <translation>该片段存放在共享内存中</translation>
    </message>
    <message>
      <source>the gemm on line {0} has its accumulator copied in and out</source>
      <translation>第 {0} 行的 gemm 需要把累加器复制进来再复制出去</translation>
    </message>
    <message>
      <source>the gemm on line {0} is sparse, or only some of the threads take part in it</source>
      <translation>第 {0} 行的 gemm 是稀疏的，或只有部分线程参与</translation>
    </message>
    <message>
      <source>the grid {0} must be whole clusters of up to {1} blocks, and the cluster is {2}</source>
      <translation>网格 {0} 必须由完整的簇组成，每簇至多 {1} 个线程块，而簇是 {2}</translation>
    </message>
    <message>
      <source>the kernel has `.{0}` {1}, and `{2}` is {3}</source>
      <translation>内核有 `.{0}` {1}，而 `{2}` 是 {3}</translation>
    </message>
    <message>
      <source>the kernel has roles, barriers, clusters or embedded C of its own</source>
      <translation>内核有自己的角色、屏障、簇或内嵌 C 代码</translation>
    </message>
    <message>
      <source>the kernel waits for it by itself</source>
      <translation>内核自行等待它</translation>
    </message>
    <message>
      <source>the kernel's own {0} threads are already short of registers</source>
      <translation>内核自己的 {0} 个线程已经缺少寄存器</translation>
    </message>
    <message>
      <source>the kernel's tiles would take {0} columns of tensor memory, which has {1}</source>
      <translation>内核的分块将占用 {0} 列张量内存，而总共只有 {1} 列</translation>
    </message>
    <message>
      <source>the last of `strides` is 1</source>
      <translation>`strides` 的最后一个应是 1</translation>
    </message>
    <message>
      <source>the last {0} rows and the last {1} columns</source>
      <translation>最后 {0} 行和最后 {1} 列</translation>
    </message>
    <message>
      <source>the launch</source>
      <translation>启动</translation>
    </message>
    <message>
      <source>the loop also writes `{0}`</source>
      <translation>循环还会写入 `{0}`</translation>
    </message>
    <message>
      <source>the loop counts down</source>
      <translation>循环是递减的</translation>
    </message>
    <message>
      <source>the loop counts down, or has a `break`, a role, a barrier or an ordered atomic of its own</source>
      <translation>循环向下计数，或有自己的 `break`、角色、屏障或有序原子操作</translation>
    </message>
    <message>
      <source>the loop has only one iteration</source>
      <translation>循环只有一次迭代</translation>
    </message>
    <message>
      <source>the loop has too little other work to gain by overlap</source>
      <translation>循环中的其他工作太少，重叠执行没有收益</translation>
    </message>
    <message>
      <source>the loop is unrolled, as it must be where its variable picks a fragment's elements</source>
      <translation>循环已被展开；当循环变量用来选取 fragment 的元素时必须如此</translation>
    </message>
    <message>
      <source>the loops are short</source>
      <translation>循环很短</translation>
    </message>
    <message>
      <source>the map spans {0} elements, and the tensor has {1}</source>
      <translation>映射跨越 {0} 个元素，而张量只有 {1} 个</translation>
    </message>
    <message>
      <source>the number of groups that the wait leaves unfinished</source>
      <translation>等待后仍未完成的组数</translation>
    </message>
    <message>
      <source>the number of stages</source>
      <translation>级数</translation>
    </message>
    <message>
      <source>the number of threads</source>
      <translation>线程数</translation>
    </message>
    <message>
      <source>the padding of `{0}`</source>
      <translation>`{0}` 的填充部分</translation>
    </message>
    <message>
      <source>the parity of the wait</source>
      <translation>等待的奇偶值</translation>
    </message>
    <message>
      <source>the program launches more than one kernel</source>
      <translation>程序启动了不止一个内核</translation>
    </message>
    <message>
      <source>the range of a loop</source>
      <translation>循环的范围</translation>
    </message>
    <message>
      <source>the scope that `data` is in</source>
      <translation>`data` 所在的作用域</translation>
    </message>
    <message>
      <source>the stage of `{0}`</source>
      <translation>`{0}` 的级</translation>
    </message>
    <message>
      <source>the store of {0}</source>
      <translation>{0} 的存储</translation>
    </message>
    <message>
      <source>the tensor `{0}`</source>
      <translation>张量 `{0}`</translation>
    </message>
    <message>
      <source>the tensor cores</source>
      <translation>张量核心</translation>
    </message>
    <message>
      <source>the threads issue loads too</source>
      <translation>各线程自己也发出加载</translation>
    </message>
    <message>
      <source>the threads themselves fill or read the stages of `{0}`</source>
      <translation>`{0}` 的流水级由线程自己填充或读取</translation>
    </message>
    <message>
      <source>the threads themselves refill the stages of line {0}</source>
      <translation>第 {0} 行的流水级由线程自己重新填充</translation>
    </message>
    <message>
      <source>the tile's {0}</source>
      <translation>分块的 {0}</translation>
    </message>
    <message>
      <source>the {0} registers on line {1} are too few for those threads' accumulator</source>
      <translation>第 {1} 行的 {0} 个寄存器不够存放那些线程的累加器</translation>
    </message>
    <message>
      <source>this `{0}`</source>
      <translation>这个 `{0}`</translation>
    </message>
    <message>
      <source>this machine</source>
      <translation>本机</translation>
    </message>
    <message>
      <source>this object</source>
      <translation>此对象</translation>
    </message>
    <message>
      <source>thread</source>
      <translation>线程</translation>
    </message>
    <message>
      <source>thread %1 of block %2</source>
      <translation>线程块 %2 的线程 %1</translation>
    </message>
    <message>
      <source>thread {0}</source>
      <translation>线程 {0}</translation>
    </message>
    <message>
      <source>thread {0} (warp {1}, lane {2})</source>
      <translation>线程 {0}（warp {1}，lane {2}）</translation>
    </message>
    <message>
      <source>thread {0} is about to execute line {1}</source>
      <translation>线程 {0} 即将执行第 {1} 行</translation>
    </message>
    <message>
      <source>thread {0} sets bits {1}–{2}</source>
      <translation>线程 {0} 设置第 {1}–{2} 位</translation>
    </message>
    <message>
      <source>thread {0} writes {1} to `{2}` on line {3}</source>
      <translation>线程 {0} 在第 {3} 行将 {1} 写入 `{2}`</translation>
    </message>
    <message>
      <source>threads</source>
      <translation>线程数</translation>
    </message>
    <message>
      <source>threads {0}</source>
      <translation>线程 {0}</translation>
    </message>
    <message>
      <source>tile of a gemm</source>
      <translation>gemm 的分块</translation>
    </message>
    <message>
      <source>tile size</source>
      <translation>分块大小</translation>
    </message>
    <message>
      <source>together they ask for {0} registers more than the block has, and would wait forever</source>
      <translation>它们合计请求的寄存器比线程块拥有的多 {0} 个，会永远等待</translation>
    </message>
    <message>
      <source>too few blocks</source>
      <translation>线程块太少</translation>
    </message>
    <message>
      <source>untitled.py</source>
      <translation>未命名.py</translation>
    </message>
    <message>
      <source>value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>wait</source>
      <translation>等待</translation>
    </message>
    <message>
      <source>waiting for phase {0} of `{1}` ({2} of {3} arrivals)</source>
      <translation>等待 `{1}` 的阶段 {0}（已有 {2} / {3} 次到达）</translation>
    </message>
    <message>
      <source>waiting for {0}</source>
      <translation>等待 {0}</translation>
    </message>
    <message>
      <source>waits for memory</source>
      <translation>等待内存</translation>
    </message>
    <message>
      <source>waits for multiplies</source>
      <translation>等待乘法</translation>
    </message>
    <message>
      <source>waits for other warps</source>
      <translation>等待其他 warp</translation>
    </message>
    <message>
      <source>waits for phase {2} of {0} on line {1}</source>
      <translation>在第 {1} 行等待 {0} 的阶段 {2}</translation>
    </message>
    <message>
      <source>waits for {0} on line {1}</source>
      <translation>在第 {1} 行等待 {0}</translation>
    </message>
    <message>
      <source>warp</source>
      <translation>warp</translation>
    </message>
    <message>
      <source>warp %1</source>
      <translation>warp %1</translation>
    </message>
    <message>
      <source>warp {0}</source>
      <translation>warp {0}</translation>
    </message>
    <message>
      <source>warp {0} (threads {1}-{2})</source>
      <translation>warp {0}（线程 {1}-{2}）</translation>
    </message>
    <message>
      <source>warpglass %1

An IDE and a compiler for TileLang kernels.
The Chinese translation is model-translated.</source>
      <translation>warpglass %1

面向 TileLang 内核的 IDE 和编译器。
中文为模型翻译。</translation>
    </message>
    <message>
      <source>warpglass broke one of its own rules ({0}). Your kernel may well be right; please report this.</source>
      <translation>warpglass 违反了它自己的一条规则（{0}）。你的内核很可能是对的；请报告此问题。</translation>
    </message>
    <message>
      <source>warpglass gives it {0} operands only K-major, and `{1}` is not</source>
      <translation>warpglass 只以 K 主序向它提供 {0} 操作数，而 `{1}` 不是 K 主序</translation>
    </message>
    <message>
      <source>warpglass has no kernel that is known to get this row.</source>
      <translation>warpglass 没有已知会选用此条目的内核。</translation>
    </message>
    <message>
      <source>warpglass has no row of it for {0} by {1} into {2}</source>
      <translation>warpglass 没有它以 {0} 乘 {1} 累加到 {2} 的条目</translation>
    </message>
    <message>
      <source>warpglass has no rows for its sparse and block-scaled forms</source>
      <translation>warpglass 没有其稀疏和块缩放形式的条目</translation>
    </message>
    <message>
      <source>warpglass issues it from a whole warp, and {0} threads run this gemm</source>
      <translation>warpglass 从完整的 warp 发出它，而运行此 gemm 的有 {0} 个线程</translation>
    </message>
    <message>
      <source>warpglass made a deadlock on its own barrier `{0}`. Your kernel may well be right; please report this.</source>
      <translation>warpglass 在自己的屏障 `{0}` 上造成了死锁。你的内核很可能是对的；请报告此问题。</translation>
    </message>
    <message>
      <source>warpglass made a race on its own buffer `{0}`: {1}, and {2}. Your kernel may well be right; please report this.</source>
      <translation>warpglass 在自己的缓冲区 `{0}` 上造成了数据竞争：{1}，而{2}。你的内核很可能是对的；请报告此问题。</translation>
    </message>
    <message>
      <source>warpgroups</source>
      <translation>warpgroup</translation>
    </message>
    <message>
      <source>warps</source>
      <translation>warp</translation>
    </message>
    <message>
      <source>warps %1</source>
      <translation>warp %1</translation>
    </message>
    <message>
      <source>warps {0}</source>
      <translation>warp {0}</translation>
    </message>
    <message>
      <source>warps {0} to {1}</source>
      <translation>warp {0} 至 {1}</translation>
    </message>
    <message>
      <source>wgmma in flight</source>
      <translation>进行中的 wgmma</translation>
    </message>
    <message>
      <source>wgmma in flight, from line {0}</source>
      <translation>wgmma 进行中，发自第 {0} 行</translation>
    </message>
    <message>
      <source>what a block does depends on what the kernel writes to its tensors</source>
      <translation>线程块的行为取决于内核写入其张量的内容</translation>
    </message>
    <message>
      <source>where it reads depends on what the loop computes</source>
      <translation>它读取的位置取决于循环的计算结果</translation>
    </message>
    <message>
      <source>who holds A[5, 9]?   what does lane 7 hold?</source>
      <translation>谁持有 A[5, 9]？   lane 7 持有什么？</translation>
    </message>
    <message>
      <source>who supplies row 5?   what does lane 7 hold?</source>
      <translation>谁提供 row 5 的地址？   lane 7 持有什么？</translation>
    </message>
    <message>
      <source>whole warpgroups must make each request, outside any loop or condition, and those on line {0} do not</source>
      <translation>每个请求都必须由完整的 warpgroup 在循环和条件之外发出，而第 {0} 行的请求不是这样</translation>
    </message>
    <message>
      <source>winner</source>
      <translation>胜出</translation>
    </message>
    <message>
      <source>with any</source>
      <translation>搭配任意类型</translation>
    </message>
    <message>
      <source>with so few and small stages, freeing one at once gains more than keeping a multiply in flight</source>
      <translation>流水级又少又小，立即释放一级比让乘法继续异步执行更划算</translation>
    </message>
    <message>
      <source>without {0}</source>
      <translation>关闭 {0}</translation>
    </message>
    <message>
      <source>word</source>
      <translation>字</translation>
    </message>
    <message>
      <source>works</source>
      <translation>工作</translation>
    </message>
    <message>
      <source>wrong</source>
      <translation>错误</translation>
    </message>
    <message>
      <source>x * y + z, rounded once to nearest; narrower floats pass through float32.</source>
      <translation>x * y + z，只就近舍入一次；更窄的浮点数经由 float32 计算。</translation>
    </message>
    <message>
      <source>x * y + z, rounded once, as asked.</source>
      <translation>x * y + z，按要求只舍入一次。</translation>
    </message>
    <message>
      <source>x * y, rounded as asked.</source>
      <translation>x * y，按要求舍入。</translation>
    </message>
    <message>
      <source>x * y, rounded to nearest, and never fused into a sum.</source>
      <translation>x * y，就近舍入，且绝不与加法融合。</translation>
    </message>
    <message>
      <source>x + y, rounded to nearest (`rn`), towards zero (`rz`), up (`ru`) or down (`rd`).</source>
      <translation>x + y，舍入到最近值（`rn`）、向零（`rz`）、向上（`ru`）或向下（`rd`）。</translation>
    </message>
    <message>
      <source>x - y, rounded as asked.</source>
      <translation>x - y，按要求舍入。</translation>
    </message>
    <message>
      <source>x / y, rounded as asked.</source>
      <translation>x / y，按要求舍入。</translation>
    </message>
    <message>
      <source>you</source>
      <translation>手动</translation>
    </message>
    <message>
      <source>{0} = {1}, {2} = {3}–{4} starts at byte {5}, in banks {6}–{7}.</source>
      <translation>{0} = {1}，{2} = {3}–{4} 从字节 {5} 开始，位于 bank {6}–{7}。</translation>
    </message>
    <message>
      <source>{0} A ({1} × {3}, {4}) by B ({3} × {2}, {5}), and adds the product to C ({1} × {2}, {6}).</source>
      <translation>{0} A（{1} × {3}，{4}）与 B（{3} × {2}，{5}）的乘积，并加到 C（{1} × {2}，{6}）上。</translation>
    </message>
    <message>
      <source>{0} Accumulate `{1}` in one of: {2}.</source>
      <translation>{0}请用以下类型之一累加 `{1}`：{2}。</translation>
    </message>
    <message>
      <source>{0} Did you mean `{1}`?</source>
      <translation>{0}是否想写 `{1}`？</translation>
    </message>
    <message>
      <source>{0} If the seeded inputs are not like yours, give their range in a `# warpglass:` comment, or give your own.</source>
      <translation>{0}如果随机生成的输入与你的不同，请在 `# warpglass:` 注释中给出它们的范围，或提供你自己的输入。</translation>
    </message>
    <message>
      <source>{0} It describes dense columns {1}–{2}.</source>
      <translation>{0}它描述稠密矩阵的第 {1}–{2} 列。</translation>
    </message>
    <message>
      <source>{0} It is kept from dense columns {1}–{2}.</source>
      <translation>{0}它保留自稠密矩阵的第 {1}–{2} 列。</translation>
    </message>
    <message>
      <source>{0} KiB</source>
      <translation>{0} KiB</translation>
    </message>
    <message>
      <source>{0} MiB</source>
      <translation>{0} MiB</translation>
    </message>
    <message>
      <source>{0} Multiplies of this kind start with {1}.</source>
      <translation>{0}这类乘法从 {1} 开始支持。</translation>
    </message>
    <message>
      <source>{0} Operands that work here: {1}.</source>
      <translation>{0}这里可用的操作数：{1}。</translation>
    </message>
    <message>
      <source>{0} Paste a CuTe layout of whole numbers, such as `(8,64):(64,1)`, a Triton linear layout or a `T.Fragment`.</source>
      <translation>{0}请粘贴由整数构成的 CuTe 布局（如 `(8,64):(64,1)`）、Triton 线性布局或 `T.Fragment`。</translation>
    </message>
    <message>
      <source>{0} Put a `warpglass-worker` from the same build on the PATH of the worker's machine, or give its path in WARPGLASS_WORKER.</source>
      <translation>{0}请把同一次构建的 `warpglass-worker` 放到工作进程所在机器的 PATH 中，或在 WARPGLASS_WORKER 中给出其路径。</translation>
    </message>
    <message>
      <source>{0} Scales are float8_e8m0 for 32 values, or, with float4 operands, float8_e4m3 for 16.</source>
      <translation>{0}缩放因子是每 32 个值一个 float8_e8m0；操作数为 float4 时，也可以每 16 个值一个 float8_e4m3。</translation>
    </message>
    <message>
      <source>{0} That is in this block, from here on.</source>
      <translation>{0}这是就此线程块从当前位置往后而言。</translation>
    </message>
    <message>
      <source>{0} The first target that has one is {1}.</source>
      <translation>{0}最早支持它的目标是 {1}。</translation>
    </message>
    <message>
      <source>{0} To copy this build's worker there, choose Copy the Worker There in the hosts' menu, on the status bar.</source>
      <translation>{0}要把此版本的工作进程复制过去，请在状态栏的主机菜单中选择“把工作进程复制过去”。</translation>
    </message>
    <message>
      <source>{0} To copy this build's worker there, run `warpglass-cli doctor --via {1} --copy-worker`.</source>
      <translation>{0}要把本次构建的工作进程复制过去，请运行 `warpglass-cli doctor --via {1} --copy-worker`。</translation>
    </message>
    <message>
      <source>{0} Use fewer stages or smaller tiles.</source>
      <translation>{0}请使用更少的级数或更小的分块。</translation>
    </message>
    <message>
      <source>{0} Use smaller tiles.</source>
      <translation>{0}请使用更小的分块。</translation>
    </message>
    <message>
      <source>{0} With {1} in `{2}`, `{3}` can be: {4}.</source>
      <translation>{0}当 `{2}` 为 {1} 时，`{3}` 可以是：{4}。</translation>
    </message>
    <message>
      <source>{0} `{1}` is ours, for passing values between threads.</source>
      <translation>{0}`{1}` 是编译器添加的，用于在线程之间传递值。</translation>
    </message>
    <message>
      <source>{0} along axis {1}</source>
      <translation>轴 {1} 上的 {0}</translation>
    </message>
    <message>
      <source>{0} and {1}</source>
      <translation>{0} 和 {1}</translation>
    </message>
    <message>
      <source>{0} bytes</source>
      <translation>{0} 字节</translation>
    </message>
    <message>
      <source>{0} bytes from 8 rows along {1} to the next 8.</source>
      <translation>沿 {1} 方向，每 8 行到下 8 行相隔 {0} 字节。</translation>
    </message>
    <message>
      <source>{0} bytes from one swizzle atom, {1} bytes wide, to the next along {2}.</source>
      <translation>沿 {2} 方向，每个 swizzle atom（宽 {1} 字节）到下一个相隔 {0} 字节。</translation>
    </message>
    <message>
      <source>{0} cannot be called.</source>
      <translation>{0} 不可调用。</translation>
    </message>
    <message>
      <source>{0} cannot be made an integer.</source>
      <translation>{0} 无法转换为整数。</translation>
    </message>
    <message>
      <source>{0} cannot compile for {1}. Install a newer one: `pip install nvidia-cuda-nvrtc`.</source>
      <translation>{0} 无法为 {1} 编译。请安装更新的版本：`pip install nvidia-cuda-nvrtc`。</translation>
    </message>
    <message>
      <source>{0} cannot hold a sum. Sum into {1}, then convert the result.</source>
      <translation>{0} 无法保存求和结果。请先求和到 {1}，再转换结果。</translation>
    </message>
    <message>
      <source>{0} columns of tensor memory, in {1} lanes</source>
      <translation>张量内存的 {0} 列，占 {1} 个 lane</translation>
    </message>
    <message>
      <source>{0} does the product alone, without the kernel's elementwise steps.</source>
      <translation>{0} 只做乘积，不含内核中的逐元素步骤。</translation>
    </message>
    <message>
      <source>{0} executes line {1}</source>
      <translation>{0} 执行第 {1} 行</translation>
    </message>
    <message>
      <source>{0} for no swizzle; {1}, {2} and {3} for 32, 64 and 128 bytes.</source>
      <translation>{0} 表示无 swizzle；{1}、{2}、{3} 分别表示 32、64、128 字节。</translation>
    </message>
    <message>
      <source>{0} gave no kernel to run: {1}</source>
      <translation>{0} 没有给出可运行的内核：{1}</translation>
    </message>
    <message>
      <source>{0} has no `mma.sync` of shape {1} for {2} by {3} into {4} that whole warps run as `row`, `col` and without saturation. The atlas lists those that it has.</source>
      <translation>{0} 没有形状为 {1}、以 {2} 乘 {3} 累加到 {4}、由完整 warp 按 `row`、`col` 且不饱和地执行的 `mma.sync`。图鉴列出了它所具有的指令。</translation>
    </message>
    <message>
      <source>{0} has no `setmaxnreg`</source>
      <translation>{0} 没有 `setmaxnreg`</translation>
    </message>
    <message>
      <source>{0} has no asynchronous copies</source>
      <translation>{0} 没有异步复制</translation>
    </message>
    <message>
      <source>{0} has no infinity. Use `T.max_value`.</source>
      <translation>{0} 没有无穷大。请使用 `T.max_value`。</translation>
    </message>
    <message>
      <source>{0} has no mbarriers, which `{1}` needs. They start with sm_80.</source>
      <translation>{0} 没有 `{1}` 所需的 mbarrier。它从 sm_80 开始支持。</translation>
    </message>
    <message>
      <source>{0} has no {1} of {2} by {3} into {4}.</source>
      <translation>{0} 没有 {2} 乘 {3} 得 {4} 的{1}。</translation>
    </message>
    <message>
      <source>{0} has {1} bits and {2} has {3}, so one cannot be read as the other. Cast to an integer of {3} bits first.</source>
      <translation>{0} 有 {1} 位，而 {2} 有 {3} 位，因此不能互相重新解释。请先转换为 {3} 位整数。</translation>
    </message>
    <message>
      <source>{0} holds {1} for ever: it counts {2} threads and lacks {3}. Let all of them reach the barrier.</source>
      <translation>{0} 会永远阻塞 {1}：它需要 {2} 个线程，还缺少{3}。请让它们全部到达该屏障。</translation>
    </message>
    <message>
      <source>{0} holds {1} for ever: it has {2} of {3} arrivals, and no other thread can go on. Give each wait its arrivals.</source>
      <translation>{0} 永远挡住了{1}：它只有 {3} 次到达中的 {2} 次，且没有其他线程能继续。请为每次等待提供足够的到达。</translation>
    </message>
    <message>
      <source>{0} in block {1}</source>
      <translation>线程块 {1} 中的{0}</translation>
    </message>
    <message>
      <source>{0} in flight for stage {2}, from line {1}</source>
      <translation>第 {2} 级的 {0} 进行中，发自第 {1} 行</translation>
    </message>
    <message>
      <source>{0} in flight, from line {1}</source>
      <translation>{0} 进行中，发自第 {1} 行</translation>
    </message>
    <message>
      <source>{0} in stage {1}</source>
      <translation>第 {1} 级中的{0}</translation>
    </message>
    <message>
      <source>{0} is held by {1}, in {2}.</source>
      <translation>{0} 由 {1} 持有，位于{2}。</translation>
    </message>
    <message>
      <source>{0} is no dtype</source>
      <translation>{0} 不是数据类型</translation>
    </message>
    <message>
      <source>{0} is not a dtype.</source>
      <translation>{0} 不是数据类型。</translation>
    </message>
    <message>
      <source>{0} is not a dtype. Use one of {1}.</source>
      <translation>{0} 不是数据类型。请使用以下之一：{1}。</translation>
    </message>
    <message>
      <source>{0} is not among `tensors`</source>
      <translation>{0} 不在 `tensors` 之中</translation>
    </message>
    <message>
      <source>{0} is not in {1}.</source>
      <translation>{0} 不在 {1} 中。</translation>
    </message>
    <message>
      <source>{0} is the last to arrive at `{1}`, on line {2}</source>
      <translation>{0} 在第 {2} 行最后一个到达 `{1}`</translation>
    </message>
    <message>
      <source>{0} is {1} × {2} over ({3}, {4}), so its last element is {5}.</source>
      <translation>{0} 的形状是 {1} × {2}，两轴为 ({3}, {4})，因此最后一个元素是 {5}。</translation>
    </message>
    <message>
      <source>{0} is {1}, but a full {2} multiply takes {3} values along K, so {4} of them go through a shallower, slower instruction. Use {5}.</source>
      <translation>{0} 是 {1}，但一次完整的 {2} 乘法沿 K 取 {3} 个值，因此其中 {4} 个要经过更浅、更慢的指令。请使用 {5}。</translation>
    </message>
    <message>
      <source>{0} is {1}, but one {2} multiply takes {3} values along K ({4} at the least), so {5} would be left over. The nearest legal K is {6}; use {7} for full speed.</source>
      <translation>{0} 是 {1}，但一次 {2} 乘法沿 K 取 {3} 个值（至少 {4} 个），因此会剩下 {5} 个。最近的合法 K 是 {6}；要达到全速请使用 {7}。</translation>
    </message>
    <message>
      <source>{0} is {1}, but one {2} multiply takes {3} values along K, so {4} would be left over. Use {5}.</source>
      <translation>{0} 是 {1}，但一次 {2} 乘法沿 K 取 {3} 个值，因此会剩下 {4} 个。请使用 {5}。</translation>
    </message>
    <message>
      <source>{0} lacks `{1}`. Update it to CUDA 12 or later.</source>
      <translation>{0} 缺少 `{1}`。请更新到 CUDA 12 或更高版本。</translation>
    </message>
    <message>
      <source>{0} leaves {2} in `{1}` on line {3}</source>
      <translation>{0} 在第 {3} 行把 {2} 留在 `{1}` 中</translation>
    </message>
    <message>
      <source>{0} matrices of 8 × 8</source>
      <translation>{0} 个 8 × 8 矩阵</translation>
    </message>
    <message>
      <source>{0} must be a multiple of {1}, and {2} is {3}</source>
      <translation>{0} 必须是 {1} 的倍数，而 {2} 是 {3}</translation>
    </message>
    <message>
      <source>{0} of every {1}</source>
      <translation>每 {1} 个中的 {0}</translation>
    </message>
    <message>
      <source>{0} of its slices wait in spare registers, and leave while the next tile is multiplied.</source>
      <translation>其中 {0} 个切片暂存在空闲寄存器中，在下一个 tile 做乘法时写出。</translation>
    </message>
    <message>
      <source>{0} of rank {1}</source>
      <translation>{0}（簇内序号 {1}）</translation>
    </message>
    <message>
      <source>{0} of {1}</source>
      <translation>{1} 中的 {0} 个</translation>
    </message>
    <message>
      <source>{0} of {1} elements lie at another offset.</source>
      <translation>{1} 个元素中有 {0} 个位于不同的偏移。</translation>
    </message>
    <message>
      <source>{0} of {1} elements must change thread, and are marked. All stay in their warp, so shuffles can move them.</source>
      <translation>{1} 个元素中有 {0} 个必须换线程，已标出。它们都留在原来的 warp，所以用 shuffle 就能搬运。</translation>
    </message>
    <message>
      <source>{0} of {1} elements must change thread, and are marked. {2} of them change warp, which takes shared memory.</source>
      <translation>{1} 个元素中有 {0} 个必须换线程，已标出。其中 {2} 个要换 warp，这需要经过共享内存。</translation>
    </message>
    <message>
      <source>{0} of {1} values of `{2}` are wrong. The first is `{3}`: it is {4}, the source gives {5}, and rounding explains at most {6}.</source>
      <translation>`{2}` 的 {1} 个值中有 {0} 个错误。第一个是 `{3}`：它是 {4}，按源代码应为 {5}，而舍入最多能解释 {6}。</translation>
    </message>
    <message>
      <source>{0} operands are read only K-major.</source>
      <translation>{0} 操作数只能按 K 主序读取。</translation>
    </message>
    <message>
      <source>{0} operands must be K-major, and `{1}` ({2} x {3}) has {4} along its rows, not K</source>
      <translation>{0} 操作数必须是 K 主序，而 `{1}`（{2} x {3}）沿行方向的是 {4}，不是 K</translation>
    </message>
    <message>
      <source>{0} partial results of each value are combined through shared memory.</source>
      <translation>每个值的 {0} 个部分结果通过共享内存合并。</translation>
    </message>
    <message>
      <source>{0} reads `{1}` on line {2}</source>
      <translation>{0} 在第 {2} 行读取 `{1}`</translation>
    </message>
    <message>
      <source>{0} reads it on line {1}</source>
      <translation>{0} 在第 {1} 行读取它</translation>
    </message>
    <message>
      <source>{0} reads {1}</source>
      <translation>{0} 读取了{1}</translation>
    </message>
    <message>
      <source>{0} reads {1} on line {2}</source>
      <translation>{0} 在第 {2} 行读取 {1}</translation>
    </message>
    <message>
      <source>{0} registers a thread</source>
      <translation>每线程 {0} 个寄存器</translation>
    </message>
    <message>
      <source>{0} rejected the CUDA that we made. This is a fault of ours; please report it with the kernel.
{1}</source>
      <translation>{0} 拒绝了我们生成的 CUDA。这是我们的错误；请连同内核一起报告。
{1}</translation>
    </message>
    <message>
      <source>{0} rejected this file, which it calls kernel.cu. If the file needs the host's code or headers, open the PTX of `nvcc -ptx -lineinfo` instead.
{1}</source>
      <translation>{0} 拒绝了此文件（它称之为 kernel.cu）。如果文件需要主机代码或主机头文件，请改为打开 `nvcc -ptx -lineinfo` 生成的 PTX。
{1}</translation>
    </message>
    <message>
      <source>{0} rejected this kernel, which has embedded C. Check that C and its calls.
{1}</source>
      <translation>{0} 拒绝了这个含有内嵌 C 代码的内核。请检查这段 C 代码及对它的调用。
{1}</translation>
    </message>
    <message>
      <source>{0} stages of {1}</source>
      <translation>{0} 级，每级 {1}</translation>
    </message>
    <message>
      <source>{0} threads hold each element</source>
      <translation>每个元素由 {0} 个线程持有</translation>
    </message>
    <message>
      <source>{0} threads leave no room for a whole warpgroup after them</source>
      <translation>{0} 个线程之后已容不下一个完整的 warpgroup</translation>
    </message>
    <message>
      <source>{0} to {1}</source>
      <translation>{0} 至 {1}</translation>
    </message>
    <message>
      <source>{0} updates it atomically on line {1}</source>
      <translation>{0} 在第 {1} 行对它做原子更新</translation>
    </message>
    <message>
      <source>{0} writes it on line {1}</source>
      <translation>{0} 在第 {1} 行写入它</translation>
    </message>
    <message>
      <source>{0} writes {1}</source>
      <translation>{0} 写入了{1}</translation>
    </message>
    <message>
      <source>{0} writes {1} on line {2}</source>
      <translation>{0} 在第 {2} 行写入 {1}</translation>
    </message>
    <message>
      <source>{0} {1}</source>
      <translation>{0}{1}</translation>
    </message>
    <message>
      <source>{0} · blocks judged: {1} of {2}</source>
      <translation>{0} · 已判定 {1} / {2} 个线程块</translation>
    </message>
    <message>
      <source>{0}% of each TMA box lies past the end of `{1}`, which costs more than loading it. Use a tile that fits the tensor.</source>
      <translation>每个 TMA 框有 {0}% 位于 `{1}` 的末尾之外，这比加载它更慢。请使用与张量相称的分块。</translation>
    </message>
    <message>
      <source>{0}% of each sector used</source>
      <translation>每个扇区用到 {0}%</translation>
    </message>
    <message>
      <source>{0}, and a row of `{1}` has {2}; pad it to a multiple of {3}</source>
      <translation>{0}，而 `{1}` 的一行有 {2} 个；请把它填充到 {3} 的倍数</translation>
    </message>
    <message>
      <source>{0}, and in {1}</source>
      <translation>{0}，以及{1}</translation>
    </message>
    <message>
      <source>{0}, and more blocks fit a multiprocessor without one</source>
      <translation>{0}，而且不加它时每个多处理器能容纳更多线程块</translation>
    </message>
    <message>
      <source>{0}, and the copied rows have {1}; make them a multiple of {2}</source>
      <translation>{0}，而被复制的行有 {1} 个；请使其成为 {2} 的倍数</translation>
    </message>
    <message>
      <source>{0}, and the copy takes one value from each row of `{1}`</source>
      <translation>{0}，而此复制从 `{1}` 的每行只取一个值</translation>
    </message>
    <message>
      <source>{0}, and the start `{1}` in `{2}` is not proven to be a multiple of that; load a wider, aligned tile and slice it on chip</source>
      <translation>{0}，而无法证明 `{2}` 中的起点 `{1}` 是它的倍数；请加载更宽且对齐的分块，再在片上切片</translation>
    </message>
    <message>
      <source>{0}, and {1} more that are too short to keep apart</source>
      <translation>{0}，另有 {1} 个太短而无法分开显示</translation>
    </message>
    <message>
      <source>{0}, as an atomic's operand</source>
      <translation>{0}，作为原子操作的操作数</translation>
    </message>
    <message>
      <source>{0}, as given</source>
      <translation>{0}，为给定值</translation>
    </message>
    <message>
      <source>{0}, from line {1}</source>
      <translation>{0}，来自第 {1} 行</translation>
    </message>
    <message>
      <source>{0}, from line {1} with {2}</source>
      <translation>{0}，来自第 {1} 行，此时 {2}</translation>
    </message>
    <message>
      <source>{0}, give or take {1}</source>
      <translation>{0} ± {1}</translation>
    </message>
    <message>
      <source>{0}, on line {1} of the PTX</source>
      <translation>{0}，位于 PTX 第 {1} 行</translation>
    </message>
    <message>
      <source>{0}, the last {1}</source>
      <translation>{0}，即最后 {1} 个</translation>
    </message>
    <message>
      <source>{0}, the weightiest of {1} terms</source>
      <translation>{0}，是 {1} 项中影响最大的一项</translation>
    </message>
    <message>
      <source>{0}, then {1}</source>
      <translation>{0}，然后是 {1}</translation>
    </message>
    <message>
      <source>{0}, which another wait holds</source>
      <translation>{0}（被另一个等待阻塞）</translation>
    </message>
    <message>
      <source>{0}, which ended without reaching it</source>
      <translation>{0}（未到达就已结束）</translation>
    </message>
    <message>
      <source>{0}, which no statement wrote by that name</source>
      <translation>{0}，没有语句以这个名字写过它</translation>
    </message>
    <message>
      <source>{0}, whose memory is also {1}</source>
      <translation>{0}（其内存同时也是 {1}）</translation>
    </message>
    <message>
      <source>{0}, {1}</source>
      <translation>{0}，{1}</translation>
    </message>
    <message>
      <source>{0}-bit accesses</source>
      <translation>{0} 位访问</translation>
    </message>
    <message>
      <source>{0}-byte accesses</source>
      <translation>{0} 字节访问</translation>
    </message>
    <message>
      <source>{0}-byte swizzle</source>
      <translation>{0} 字节 swizzle</translation>
    </message>
    <message>
      <source>{0}-way bank conflicts</source>
      <translation>{0} 路 bank 冲突</translation>
    </message>
    <message>
      <source>{0}.</source>
      <translation>{0}。</translation>
    </message>
    <message>
      <source>{0}. A page draws at most {1} elements of a buffer.</source>
      <translation>{0}。网页对每个缓冲区至多绘制 {1} 个元素。</translation>
    </message>
    <message>
      <source>{0}. {1}</source>
      <translation>{0}。{1}</translation>
    </message>
    <message>
      <source>{0}: about {1} times as fast</source>
      <translation>{0}：速度约为原来的 {1} 倍</translation>
    </message>
    <message>
      <source>{0}: ended after line {1}</source>
      <translation>{0}：已在第 {1} 行之后结束</translation>
    </message>
    <message>
      <source>{0}: {1} on line {2}</source>
      <translation>{0}：在第 {2} 行{1}</translation>
    </message>
    <message>
      <source>{0}; also, {1}</source>
      <translation>{0}；此外，{1}</translation>
    </message>
    <message>
      <source>{0}; the first {1} of its {2} accesses are drawn</source>
      <translation>{0}；绘制了其 {2} 次访问中的前 {1} 次</translation>
    </message>
    <message>
      <source>{0}; {1}</source>
      <translation>{0}；{1}</translation>
    </message>
    <message>
      <source>{1} from outside `{0}`</source>
      <translation>来自 `{0}` 之外的 {1}</translation>
    </message>
  </context>
</TS>
