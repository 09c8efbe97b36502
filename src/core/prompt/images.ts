/** Formats that cannot be read are here too, so that they are refused by name and not passed over. */
export const IMAGE_EXTENSIONS = 'jpg jpeg jpe jfif png webp gif tif tiff avif bmp heic heif'.split(' ');

const IMAGE_NAME = new RegExp(`[^.]\\.(${IMAGE_EXTENSIONS.join('|')})([?#][^.]*)?$|^data:image/`, 'i');

/** Whether a path or URL looks like an image's. */
export const isImageName = (text: string) => IMAGE_NAME.test(text.slice(0, 4096));

/** How the base64 of JPEG, PNG, GIF, WebP, TIFF and AVIF files starts. */
const BASE64_START = /^(\/9j\/|iVBORw0K|R0lGOD|UklGR|SUkqA|TU0AK|AAAA.GZ0eX)[\w+/=\r\n-]{24}/;

/** Whether the text is an image itself: a `data:` URL, or bare base64. */
export const isInlineImage = (text: string) => /^data:image\//i.test(text) || BASE64_START.test(text);
