//! Decompresses gzip and zstd a frame at a time, so that zeros after a frame are padding and not damage.
//! Tape drives, `dd conv=sync` and bsdtar on a pipe all pad a file to whole blocks.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

/// The content of all the frames of a stream.
pub struct Decompressor<R: BufRead> {
    /// `None` after the last.
    frame: Option<Frame<R>>,
}

enum Frame<R: BufRead> {
    Gzip(Box<GzDecoder<R>>),
    Zstd(zstd::Decoder<'static, R>),
}

impl<R: BufRead> Decompressor<R> {
    pub fn gzip(input: R) -> Self {
        Self { frame: Some(Frame::Gzip(GzDecoder::new(input).into())) }
    }

    pub fn zstd(input: R) -> io::Result<Self> {
        Ok(Self { frame: Some(Frame::Zstd(zstd::Decoder::with_buffer(input)?.single_frame())) })
    }

    fn next_frame(&mut self) -> io::Result<()> {
        let next = match self.frame.take() {
            Some(Frame::Gzip(frame)) => after_padding(frame.into_inner())?.map(Self::gzip),
            Some(Frame::Zstd(frame)) => after_padding(frame.into_inner())?.map(Self::zstd).transpose()?,
            None => None,
        };
        self.frame = next.and_then(|next| next.frame);
        Ok(())
    }
}

impl<R: BufRead> Read for Decompressor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = match &mut self.frame {
                Some(Frame::Gzip(frame)) => frame.read(buffer)?,
                Some(Frame::Zstd(frame)) => frame.read(buffer)?,
                None => return Ok(0),
            };
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            self.next_frame()?;
        }
    }
}

/// The input from its next byte that is not zero; `None` if there is none.
fn after_padding<R: BufRead>(mut input: R) -> io::Result<Option<R>> {
    loop {
        let ahead = input.fill_buf()?;
        match ahead.iter().take_while(|&&byte| byte == 0).count() {
            0 if ahead.is_empty() => return Ok(None),
            0 => return Ok(Some(input)),
            zeros => input.consume(zeros),
        }
    }
}
