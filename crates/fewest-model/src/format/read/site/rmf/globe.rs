//! Longitude and latitude as metres east and north, in the plane that touches the WGS 84 ellipsoid at one point.

use std::f64::consts::PI;

use crate::puzzle::Xy;

const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
/// Within so many metres, the plane shortens a lane by less than one part in 30,000.
const REACH: f64 = 50_000.0;

pub(super) struct Globe {
    /// Where the plane touches, in degrees.
    centre: Xy,
}

impl Globe {
    pub(super) fn around(centre: Xy) -> Globe {
        Globe { centre }
    }

    /// The error is a sentence.
    pub(super) fn metres(&self, degrees: Xy) -> Result<Xy, String> {
        if degrees[0].abs() > 180.0 || degrees[1].abs() > 90.0 {
            return Err("these coordinates are no longitude and latitude, as `coordinate_system` says".to_owned());
        }
        let [point, centre] = [degrees, self.centre].map(in_space);
        let [x, y, z] = [0, 1, 2].map(|axis| point[axis] - centre[axis]);
        if x.hypot(y).hypot(z) > REACH {
            return Err(format!("this lies more than {} km from the building's first vertex", REACH / 1000.0));
        }
        let [longitude, latitude] = self.centre.map(f64::to_radians);
        let east = y * longitude.cos() - x * longitude.sin();
        let outwards = x * longitude.cos() + y * longitude.sin();
        Ok([east, z * latitude.cos() - outwards * latitude.sin()])
    }
}

/// In metres from the centre of the Earth.
fn in_space(degrees: Xy) -> [f64; 3] {
    let [longitude, latitude] = degrees.map(f64::to_radians);
    let squared_eccentricity = FLATTENING * (2.0 - FLATTENING);
    let normal = EQUATORIAL_RADIUS / (1.0 - squared_eccentricity * latitude.sin().powi(2)).sqrt();
    let from_axis = normal * latitude.cos();
    [from_axis * longitude.cos(), from_axis * longitude.sin(), normal * (1.0 - squared_eccentricity) * latitude.sin()]
}

/// The longitude and latitude of a point of Web Mercator, in which the world runs from 0 to 256 in x and to -256 in y.
pub(super) fn degrees([x, y]: Xy) -> Xy {
    let longitude = PI * (x - 128.0) / 128.0;
    let latitude = (PI * (y + 128.0) / 128.0).sinh().atan();
    [longitude, latitude].map(f64::to_degrees)
}
