<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<!-- Model-translated. translations/update.py rewrites this file. -->
<TS version="2.1" language="zh_CN">
  <context>
    <name>Commands</name>
    <message>
      <source>&amp;About warpglass</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Close Tab</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Command Palette</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Compile Without Saving</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Copy</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;File</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Find</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Go to Line…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Help</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Kernel</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Language</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;New Kernel</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Next Problem</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Open…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Panels</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Paste</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Pin for Comparison</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Quick Fix</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Quit</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Redo</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Run</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Save</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Stop</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Target</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Theme</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Undo</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;View</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Without the Rule</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>&amp;Wrap Long Lines</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>About warpglass</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Compile While Typing</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Complete the Name</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cu&amp;t</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Dark</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>E&amp;xamples</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Find Next</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Find Previous</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Find and Replace</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Fold or Unfold</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Fold or Unfold All</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Follow the System</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Go to the Editor</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Go to the Panel</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Light</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Maximize or Restore</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Next Tab</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Open &amp;Recent</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Pin</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Previous Tab</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Reset Zoom</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Reset the Arrangement</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Run on Save</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Save &amp;As…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Select &amp;All</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Show</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Show or Hide the &amp;Welcome Page</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Show the Signature</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Toggle Co&amp;mment</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Toolbar</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Zoom &amp;In</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Zoom &amp;Out</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>warpglass %1

An IDE and a compiler for TileLang kernels.
The Chinese translation is model-translated.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>CompilePickers</name>
    <message>
      <source>Assembled and simulated, but not run on hardware</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Choose one</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Defaults</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Kernel</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>None called in the file</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>None found</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Target</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Variant</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Your own values</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>FindBar</name>
    <message>
      <source>%1 of %2</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>%1 replaced</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Close</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Find</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Invalid expression</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Match case</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Next match</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No match</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Previous match</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Regular expression</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Replace</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Replace All</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Replace with</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Whole words</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>Hover</name>
    <message>
      <source>%1 pipeline stages take %2.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>In registers, replicated: %1 threads hold %2 values each.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>In registers: %1 threads hold %2 values each.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>In shared memory, not swizzled.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>In shared memory, with a %1-byte swizzle.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>LayoutFile</name>
    <message>
      <source>Could not write %1: %2</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>End the file's name in .svg, .png or .csv.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>PathModel</name>
    <message>
      <source>Assembled and simulated; not run on hardware.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Line %1: %2 %3</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Passed over: %1</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>StatusLine</name>
    <message>
      <source>Compiled %1 for %2 in %3</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Line %1, column %2</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No GPU: runs use the simulator</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Not compiled: see Problems</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Switched off: %1</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>TilingDiagram</name>
    <message>
      <source>%1 left over</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>%1 unused</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>%1 warpgroups</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>%1 warps</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>full atom: %1</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>core</name>
    <message>
      <source>! marks a byte with two writers.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>+ marks one that has more threads.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>1 register a thread</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A TMA box must start on a multiple of 16 bytes along the last axis of `{0}`, but that of {1} starts at {2}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A TMA store cannot start before `{0}` does, but that of {1} has the coordinate {2}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A fault in warpglass itself: {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A picture of {0} by {1} pixels is too large for PNG. Use SVG or CSV.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A run needs a value for {0}. Give each with --set NAME=VALUE.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A tool could not be started: {0}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A warp executes `{0}` together, but it is reached by {1} without {2}. Make the condition around it the same for all threads of a warp.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>All {0} blocks ran, since a sample cannot stand for them: {1}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>An access to `{0}` must start on a multiple of {1} bytes, but that of {2} starts at element {3}, which is not on one.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Barrier {0} counts threads {1}-{2}, but is also reached by {3}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Barrier {0} holds {1} for ever: it counts {2} threads and lacks {3}. Let all of them reach the barrier.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Barrier {0} is reached by {1} while it is counting threads {2}-{3}. Two groups of threads cannot use one barrier at the same time.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Blocks run in any order. Give each block its own elements, or use an atomic.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cannot read `{0}`: {1}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cannot write `{0}`: {1}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Checking that the blocks are independent</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Code for {0} has only been assembled and simulated, not run on hardware.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Comparing with the reference</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Each element's {0} ({1}).</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Each element's {0}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Each rewrites the whole byte, so one can undo the other. Let one thread store all the elements of a byte.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Either value may remain. Let one thread write each element, or use an atomic.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>It expects {0} more bytes than its copies bring.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>It is not a regular file.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>It printed no reason.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>It said: {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Its copies brought {0} more bytes than it expects.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Making the inputs</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>NVRTC, which compiles CUDA for the GPU, was not found in a version that suits the driver. Run `./run`, or `pip install nvidia-cuda-nvrtc` (`nvidia-cuda-nvrtc-cu12` for a CUDA 12 driver), or give the library's path in WARPGLASS_NVRTC.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No buffer has been laid out, so there is no `{0}` to show.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No library does this job: the kernel is not one product of two whole matrices.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No tensor map can describe `{0}`: {1}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No worker answered through `{0}`. Check that the command runs without asking anything, or give it more seconds with WARPGLASS_PATIENCE.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Nothing orders the two. Put a barrier between them.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Phase {0} of `{1}` can complete before the wait of {2} on line {3} has seen the phase before it, and the wait would then hang. Order an arrival after this wait.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Phase {0} of `{1}` has all its {2} arrivals and is waiting for bytes when {3} arrives on line {4}. Wait for the phase first, or raise the count.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Running on the GPU</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Running the reference</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Simulating</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>TMA and wgmma see a thread's write only after that thread's fence.proxy.async, which must come before the barrier.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The GPU has too few registers for {0} threads of this kernel. Use fewer threads or smaller tiles.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The GPU has too little free memory. Use smaller sizes, or stop what else runs on it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The GPU stopped this kernel ({0}). Run it on the simulator to find the line.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The NVIDIA driver offers no GPU ({0}). Check `nvidia-smi` and CUDA_VISIBLE_DEVICES.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The barrier `{0}` holds {1} for ever: its phase {2} (parity {3}) has {4} of {5} arrivals, and no thread can complete it. {6}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The barrier `{0}` is used by {1} before it is initialised, or after its memory was overwritten.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The block ends while the TMA copy that {0} issued on line {1} may still be using `{2}`, whose memory then goes to another block. Wait for the copy first.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The driver is older than NVRTC, and cannot read its PTX. Update the driver, or choose the GPU's own target.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The driver refused `{0}` ({1}).</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The extent `{0}` of `{1}` is {2}, but an extent cannot be negative.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The first is asynchronous and may not have finished. Wait for it before the second.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The first {0} of {1} cells are shown. Use --svg, --csv or --json for all.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The four warps of a warpgroup execute each wgmma together, but {0} issues {1} and warp {2} issues {3}. Make the conditions around a multiply the same for all 128 threads.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The grid has {0} blocks along axis {1}, but a launch takes from 0 to {2} there.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The header of `{0}` is damaged. Save the array again with numpy.save.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The kernel did not compile, so it cannot run. Fix its errors first.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The kernel did not end within {0} s, and was stopped. Run it on the simulator with small sizes to find where it hangs.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The kernel has more than {0} memory operands, which is more than the simulator tracks. Unroll less, or run it on a GPU.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The kernel has no buffer `{0}`. Choose one of {1}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The kernel has no tensor `{0}`. Its tensors are {1}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The kernel needs {0} bytes of shared memory, but the {1} gives a block at most {2}. Use smaller tiles or fewer stages.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The kernel wrote just outside the tensor `{0}`. Run it on the simulator to find the line.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The lanes of a warp must name the same part of `{0}` in a matrix instruction, but threads {1} and {2} differ.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The link to the worker was lost (status {0}); the next run starts a new one. {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The reference ran alone, so there is nothing to compare it with.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The reference stopped at a fault on line {0}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The reference would take too long, and a sample cannot stand for all blocks: {0}. Judge a smaller problem.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The reference, which runs blocks one after another, did not get past line {0}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The registers of `{0}` are used by {1} on line {2}, but the wait for the wgmma of line {3} does not name them, so the use may be moved before it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The registers of `{0}` are used by {1} on line {2}, while the wgmma of line {3} may still be at work on them. Wait for it first.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The run did not finish.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The run failed through a fault of warpglass: {0}. Please report it with this file.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The run is out of memory. Use smaller sizes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The tensors take {0} MiB, and this machine's memory can judge a run of at most {1} MiB. Use smaller sizes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The values given for `{0}` have the shape {1}, and the kernel takes {2}. Give values of that shape, or change the sizes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The wait of {0} on line {1} is for phase {2} of `{3}`, but can run before phase {4} has completed, and would then pass at once. Wait for each phase in turn.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The wgmma of line {0} uses the registers of `{1}` while that of line {2} may still be at work on them. Wait for it first.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The wgmma of line {0} uses the registers of `{1}` with no wgmma.fence after their use on line {2}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The worker ended with status {0} before it answered. {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The worker met a fault of ours: {0}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The worker ran out of memory. Use smaller sizes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The worker speaks version {0} of the protocol, and this program version {1}. Use a `warpglass-worker` from the same build.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The worker was silent for {0} s, and was stopped. Check the link to its machine, and try again.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The worker's reply makes no sense. Check that the launcher prints nothing to standard output once the worker has started.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The {0} cannot run code for {1}. Choose the target {2}, or run on the simulator.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The {0} is older than {1}, the oldest target. Run on the simulator.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>There is a race on byte {0} of `{1}`, which holds {2}: {3}, and {4}. {5}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>There is no GPU.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>There is no NVIDIA driver here (libcuda.so.1). Install it, or reach a GPU elsewhere through a launcher such as `ssh box`.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>There is no code to show until the kernel compiles.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This `while` loop is still being run by {0} when the simulator gives up. Check that its condition becomes false. A loop that waits for a later block cannot end here.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This instruction has only been assembled and simulated, not run on hardware.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This loop is still going after {0} iterations. Check that its condition can become false, or run a smaller problem.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Thread {0} does not leave this loop, so the checked run ended itself. Check the loop's condition.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Thread {0} waits here for phase {1} of barrier `{2}`[{3}], which never completes, so the checked run ended itself. Run on the simulator to see which arrivals are missing.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Threads {0} to {1} wait forever at the barrier `{2}`: its phase {3} has {4} of {5} arrivals, and no other thread can go on. Wait only for a phase that some thread will complete.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Timing on the GPU</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Wait only for phases that some thread completes, and check the arrive count.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}[{1}]` is outside `{0}`, whose shape is ({2}). Keep the index in range, or guard the access.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}[{1}]` is read before anything is written to it, and what is read there reaches {2}. Clear or fill `{0}` first.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` cannot be started: {1}. Check the launcher's name.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` cannot be started: {1}. Keep it in the same folder as this program.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` ended with status {1} before a worker answered. Check that the command works, and that `warpglass-worker` is on the PATH there or WARPGLASS_WORKER gives its path. {2}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` failed with status {1}; a newer version may be needed for this target. {2}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` has .npy format version {1}. Save it in version 1, 2 or 3.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` has {1} bytes, but the wgmma of {2} reads 16 from byte {3}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` has {1} elements, but {2}. Keep the index in range, or guard the access.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` holds values of type `{1}`. Save booleans, integers or real floats of at most 64 bits.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` is cut short: its shape needs {1} bytes of values, and it has {2}. Save it again.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` is not a .npy file. Save one array with numpy.save.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` is {1}, but must be from {2} to {3}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`{0}` puts a terminal before the worker, which alters its bytes. Leave out the launcher's terminal option, such as `-t`.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>a TMA load</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>a TMA store of {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>a block meets a fault</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>a condition or an index on line {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>a cp.async of {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>a side of the box is not between 1 and 256</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>a wgmma of {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>another thread rewrites this byte, so one of them loses its bits</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>bank</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>bank {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>by the copy engine</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>by the tensor cores</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>byte {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>byte {0}, bits {1}–{2}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>bytes with two writers: {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>cuBLAS could not run any of the kernels that it proposed.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>cuBLAS failed to set up, with status {0}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>cuBLAS has no kernel for {0} times {1} into {2} with these sizes and transposes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>cuBLAS has no multiply for {0}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>cuBLAS's result differs from the kernel's by {0} of its norm, so the two may not do the same job.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>cuBLAS, the baseline of timings, was not found. Run `pip install nvidia-cublas`, or give the path of libcublasLt in WARPGLASS_CUBLAS.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>element {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>elements {0} to {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>it has {0} axes and the box has {1}; both must have the same, from 1 to 5</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>it is empty</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>its addresses depend on data</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>its rows of {0} elements are no multiple of 16 bytes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>lane</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>line {0}: atomic</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>line {0}: read</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>line {0}: write</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>more than one block touches the same element of `{0}`</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>no bank conflicts</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>no swizzle</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>no thread</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>nvdisasm, which shows SASS, was not found. Run `./run`, or `pip install nvidia-cuda-nvdisasm`, or give its path in WARPGLASS_NVDISASM.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>only the first iterations are shown</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>operand A</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>operand B</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>register</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>register {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>register {0}, bits {1}–{2}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>registers {0}–{1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>sector {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>selects {0} of dense columns {1}–{2}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>showing {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>some addresses depend on data</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>sparse metadata</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>the box's rows have {0} bytes and its swizzle {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>the box's rows of {0} elements are no multiple of 16 bytes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>the padding of `{0}`</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>the program launches more than one kernel</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>the tensor `{0}`</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>thread</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>thread {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>thread {0} (warp {1}, lane {2})</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>threads {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>warp</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>warp {0}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>warp {0} (threads {1}-{2})</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>where a block writes depends on what the kernel computes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} bytes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} cannot compile for {1}. Install a newer one: `pip install nvidia-cuda-nvrtc`.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} does the product alone, without the kernel's elementwise steps.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} in block {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} in stage {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} lacks `{1}`. Update it to CUDA 12 or later.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} of {1} values of `{2}` are wrong. The first is `{3}`: it is {4}, the reference has {5}, and rounding explains at most {6}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} reads it on line {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} reads {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} registers a thread</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} rejected the CUDA that we made. This is a fault of ours; please report it with the kernel.
{1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} stages of {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} threads hold each element</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} updates it atomically on line {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} values of `{1}` come from operands on line {2} for which the hardware defines no result.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} values of `{1}` depend on a step on line {2} that rounding could turn either way.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} values of `{1}` depend on the order of the atomics on line {2}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} values of `{1}` depend on which thread runs which iteration on line {2}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} values of `{1}` differ, and no useful bound on their rounding errors can be derived.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} writes it on line {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0} writes {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0}% of each sector used</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0}, which another wait holds</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0}, which ended without reaching it</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0}, whose memory is also {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0}, {1}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0}-bit accesses</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0}-byte accesses</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0}-byte swizzle</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0}-way bank conflicts</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{0}.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>examples</name>
    <message>
      <source>A pipelined GEMM</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The multiply at the heart of most kernels. Change the target or a tile size, and watch the instructions, the layouts and the code follow.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::AccessBar</name>
    <message>
      <source>%1 with it, %2 without</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>%1-way</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>%1/%2 · %3 · warp %4, lanes %5</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Access</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Bytes with two writers: %1</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Compiles again with rows stored as they are written.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Next step</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No byte has two writers</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Only a run knows who writes each byte</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Previous step</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Split bytes are updated atomically</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Step of the access</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The rule: a byte has one writer. Without it, elements are dealt evenly to all threads, and a run shows what is lost.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Without swizzle</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Without this rule</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>no thread</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>sectors: %1</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::CommandPalette</name>
    <message>
      <source>Command palette</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Commands</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No command matches</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Type a command, or a colon and a line number</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Type a line number, then press Enter</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::Document</name>
    <message>
      <source>Another program changed this file, and you have edits here.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Dismiss</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Keep</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Keep Mine</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Load Theirs</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Load the File</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No recovery copy could be written. %1</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Source editor</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>That fix was for lines that you have changed since, so it was not applied. The problems are now up to date.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The file changed on disk and cannot be loaded. %1</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The file was removed from disk. Save to write it again.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Your unsaved text was recovered, but the file has changed on disk since.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Your unsaved text was recovered.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`%1` was not saved. %2 Your text is still here.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::EditorLink</name>
    <message>
      <source>No fix on this line</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::EditorTabs</name>
    <message>
      <source>Not saved to a file yet</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Open files</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Python files (*.py);;All files (*)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Save As</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Save the changes to %1?</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Unsaved Changes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`%1` is open in another tab. Close it first, or choose another name.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::Inspector</name>
    <message>
      <source>Clear the selection</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Details of the selection</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Journey</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Journey of the element</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Registers of the thread</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Registers of thread %1</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::LayoutCanvas</name>
    <message>
      <source>Picture of the buffer</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::LayoutPanel</name>
    <message>
      <source>Arrangement</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Banks</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Buffer</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Bytes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Clear the Selection</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Colour by</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Colour by %1</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Export the Layout</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Export the Layout as %1…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Fit the Layout</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Isolate the Thread</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Isolate the Warp</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Layout</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>More actions</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Next Step of the Access</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Once a kernel compiles, this shows which thread holds each element of its buffers, and which bytes and banks each one touches.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Previous Step of the Access</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Registers</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Sectors</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This buffer could not be drawn: %1</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Tile</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Zoom In on the Layout</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Zoom Out of the Layout</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`%1` has no elements at these sizes.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::LegendStrip</name>
    <message>
      <source>Click a colour to show it alone.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Legend</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The colours repeat.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The hue is the warp, and the shade is the lane.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::MainWindow</name>
    <message>
      <source>Dismiss</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Kernels (*.py *.cu *.cuh);;All files (*)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Open</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The window's state was not saved. %1</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>`%1` cannot be opened. %2</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>untitled.py</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::Panel</name>
    <message>
      <source>Stale: this is the last version that compiled.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::ParametersModel</name>
    <message>
      <source>Click the value to change it; clear it to use the file's own.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>From</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>It binds at launch, so the code does not depend on it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Name</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Value</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>call</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>comment</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>default</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>missing</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>you</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::ParametersPanel</name>
    <message>
      <source>Parameters</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The arguments of a kernel's factory are listed here, ready to change.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Use the File's Own Values</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::PathPanel</name>
    <message>
      <source>Apply the Step's Fix</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Copy the Step</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Instruction path</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Once a kernel compiles, this shows the instruction chosen for each operation, and why each better one was passed over.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Operations and their instructions</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This kernel has no tile operations, so there was no instruction to choose.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Variant chosen at launch</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>runs if `%1`</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>runs otherwise</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::ProblemsModel</name>
    <message>
      <source>Fix: %1</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>line %1 · %2</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::ProblemsPanel</name>
    <message>
      <source>Errors and warnings are listed here once a kernel is compiled.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>No problems. Errors and warnings would be listed here, with their fixes.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Problems</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::WelcomePage</name>
    <message>
      <source>Examples</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>New Kernel</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Open a File…</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Welcome</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Write a TileLang kernel, and see which instruction runs, which thread holds each element, and whether the result is right.</source>
      <translation type="unfinished" />
    </message>
  </context>
  <context>
    <name>warpglass::views::Workbench</name>
    <message>
      <source>Close the panel</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Code</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Instruction Path</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Layout</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Maximize or restore the panel</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Parameters</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Problems</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Run</source>
      <translation type="unfinished" />
    </message>
  </context>
</TS>
