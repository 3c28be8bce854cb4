// Must preserve: inference, coercions and borrows through blocks, arms, loops and closures that have a value.
use std::fmt::Debug;

macro_rules! skip_odd {
    ($number:expr) => {
        if $number % 2 == 1 {
            continue;
        }
    };
}

macro_rules! stop_at {
    ($number:expr, $limit:expr) => {
        if $number == $limit {
            break;
        }
    };
}

fn boxed(pick: u8) -> Box<dyn Debug> {
    match pick {
        0 => Box::new(1),
        1 if pick > 0 => Box::new("two"),
        _ => return Box::new(()),
    }
}

fn longer<'a>(one: &'a String, other: &'a str) -> &'a str {
    if one.len() > other.len() { one } else { other.trim() }
}

fn first<'a>(items: &'a mut Vec<u8>, spare: &'a mut [u8]) -> &'a mut [u8] {
    let chosen: &mut [u8] = if items.is_empty() { &mut *spare } else { items.as_mut() };
    chosen[0] += 1;
    chosen
}

fn adder(step: usize) -> impl Fn(&str) -> usize {
    move |text| if text.is_empty() { step } else { text.len() + step }
}

fn never(code: i32) -> ! {
    loop {
        if code == 0 {
            std::process::exit(code)
        }
    }
}

async fn later(flag: bool) -> Option<u8> {
    let inner = async { if flag { return 1u8 } 2 };
    Some(inner.await.checked_add(1)?)
}

fn ends_in_a_loop(rows: &mut [u8], flag: bool) {
    if flag {
        for row in rows { *row += 1 }
    } else {
        while rows[0] < 3 { rows[0] += 1 }
    }
}

fn main() {
    let mut rows = [0, 1];
    ends_in_a_loop(&mut rows, true);
    ends_in_a_loop(&mut rows, false);
    println!("{rows:?}");
    println!("{:?}", [0, 1, 2].map(boxed));
    println!("{} {:?}", longer(&"abc".into(), " d"), first(&mut vec![1], &mut [5]));
    println!("{} {}", adder(2)(""), adder(2)("ab"));
    let found = 'search: {
        'rows: for row in 0..4 {
            for column in [0, 1, 2] {
                skip_odd!(column);
                stop_at!(row, 1);
                match row + column {
                    2 => continue 'rows,
                    5 => break 'search Some((row, column)),
                    _ => {}
                }
            }
        }
        None
    };
    let mut count = 0;
    let last = loop {
        count += 1;
        while count < 3 { count += 1 }
        if(count)>4{break count*2}
    };
    let Some((row, _)) = found else { never(1) };
    for _ in (0..2).map(|it| it + row) {}
    let mut future = std::pin::pin!(later(last > 3));
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    println!("{found:?} {last} {:?} {}", std::future::Future::poll(future.as_mut(), &mut context), file!());
    never(0)
}
