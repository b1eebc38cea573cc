//! Takes out of a picture's file what is not the picture: where and when it was taken, by whom, and whatever follows its end.

use img_parts::DynImage;
use img_parts::jpeg::{Jpeg, markers};
use img_parts::riff::RiffContent;

const PNG_CHUNKS: [&[u8; 4]; 14] = [
    b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND", b"sRGB", b"gAMA", b"cHRM", b"iCCP", b"cICP", b"sBIT", b"acTL",
    b"fcTL", b"fdAT",
];
const WEBP_CHUNKS: [&[u8; 4]; 7] = [b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF", b"ICCP"];
/// The bits in a WebP's `VP8X` chunk that promise EXIF and XMP.
const WEBP_METADATA: u8 = 0b1100;

/// A PNG, JPEG or WebP file with the same pixels and no metadata, or `None` if it is no such file.
pub fn stripped(file: Vec<u8>) -> Option<Vec<u8>> {
    let mut image = DynImage::from_bytes(file.into()).ok()??;
    match &mut image {
        DynImage::Jpeg(jpeg) => return stripped_jpeg(jpeg.clone()),
        DynImage::Png(png) => png.chunks_mut().retain(|chunk| PNG_CHUNKS.contains(&&chunk.kind())),
        DynImage::WebP(webp) => {
            webp.chunks_mut().retain(|chunk| WEBP_CHUNKS.contains(&&chunk.id()));
            if let Some(chunk) = webp.chunks_mut().first_mut().filter(|chunk| chunk.id() == *b"VP8X") {
                let mut features = chunk.content().data()?.to_vec();
                *features.first_mut()? &= !WEBP_METADATA;
                *chunk.content_mut() = RiffContent::Data(features.into());
            }
        }
    }
    Some(image.encoder().bytes().into())
}

fn stripped_jpeg(mut jpeg: Jpeg) -> Option<Vec<u8>> {
    jpeg.segments_mut().retain(|segment| match segment.marker() {
        markers::APP2 => segment.contents().starts_with(b"ICC_PROFILE"),
        // This one says how the channels are coded.
        markers::APP14 => true,
        markers::APP0 => segment.contents().starts_with(b"JFIF"),
        markers::APP1..=markers::APP15 | markers::COM => false,
        _ => true,
    });
    let head: usize = jpeg.segments().iter().map(|segment| segment.len()).sum();
    let bytes = jpeg.encoder().bytes();
    // Phones append further pictures, and videos. No end marker can stand within a scan.
    let end = bytes.get(head..)?.windows(2).position(|pair| pair == [0xff, markers::EOI]);
    Some(bytes[..end.map_or(bytes.len(), |end| head + end + 2)].to_vec())
}
