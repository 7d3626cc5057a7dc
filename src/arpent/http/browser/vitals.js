// Notes what the browser reports of a page's loading. It runs in an isolated world, out of the page's reach.
if (window === top) {
  const MOST = 2000;
  const seen = {paint: null, shifts: [], tasks: [], scripts: []};
  let largest = null;

  const name = node => {
    const element = node?.nodeType === Node.ELEMENT_NODE ? node : node?.parentElement;
    if (!element) return '';
    const own = each => each.localName + (each.id ? '#' + each.id : [...each.classList].slice(0, 2).map(word => '.' + word).join(''));
    const isBare = own(element) === element.localName && element.parentElement && element !== document.body;
    return ((isBare ? own(element.parentElement) + ' > ' : '') + own(element)).slice(0, 120).toWellFormed();
  };
  const watch = (type, note) => new PerformanceObserver(list => list.getEntries().forEach(note)).observe({type, buffered: true});
  const keep = (list, item) => list.length < MOST && list.push(item);

  performance.setResourceTimingBufferSize(MOST);
  watch('largest-contentful-paint', entry => {
    largest = entry.element;
    seen.paint = {at: entry.startTime, element: name(largest), url: entry.url.slice(0, 8192), is_lazy: largest?.loading === 'lazy'};
  });
  // Nobody touches the page, so a shift that is said to follow an input follows only the change of screen.
  watch('layout-shift', entry => keep(seen.shifts, {at: entry.startTime, score: entry.value, element: name(entry.sources.find(each => each.node)?.node)}));
  watch('longtask', entry => keep(seen.tasks, {start: entry.startTime, end: entry.startTime + entry.duration}));
  watch('long-animation-frame', frame => frame.scripts.forEach(script =>
    keep(seen.scripts, {start: script.startTime, end: script.startTime + script.duration, url: script.sourceURL.slice(0, 8192)})));

  const firstPaint = () => performance.getEntriesByName('first-contentful-paint', 'paint')[0]?.startTime ?? 0;
  const navigation = () => performance.getEntriesByType('navigation')[0];

  globalThis.progress = () => {
    const loaded = navigation()?.loadEventStart ?? 0;
    return {is_loaded: loaded > 0, still: performance.now() - Math.max(loaded, firstPaint(), seen.tasks.at(-1)?.end ?? 0)};
  };

  globalThis.report = () => {
    const isAbove = script => largest && script.compareDocumentPosition(largest) & Node.DOCUMENT_POSITION_FOLLOWING;
    const stopsParser = script => script.src && !script.async && !script.defer && script.type !== 'module' && isAbove(script);
    const stopping = new Set([...document.scripts].filter(stopsParser).map(script => script.src));
    const blocking = performance.getEntriesByType('resource')
      .filter(entry => entry.renderBlockingStatus === 'blocking' || stopping.has(entry.name))
      .map(entry => ({start: entry.startTime, end: entry.responseEnd, url: entry.name}));
    const images = [...document.images].filter(image => image.naturalWidth && image.width && image.height).slice(0, 300).map(image => {
      // With srcset, an image's natural size is divided by its density. A bare copy has the file's own.
      const copy = image.srcset || image.parentElement?.localName === 'picture' ? Object.assign(new Image(), {src: image.currentSrc}) : image;
      const file = copy.naturalWidth ? copy : image;
      return {url: image.currentSrc.slice(0, 8192), width: file.naturalWidth, height: file.naturalHeight, box_width: image.width, box_height: image.height};
    });
    return {...seen, blocking, images, first_paint: firstPaint()};
  };
}
