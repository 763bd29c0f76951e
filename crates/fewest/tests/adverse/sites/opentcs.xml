<?xml version="1.0" encoding="UTF-8"?>
<model version="7.0.0" name="m">
<point name="1" positionX="0" positionY="0" positionZ="0">
  <maxVehicleBoundingBox length="900" width="900" height="900" referenceOffsetX="0"/>
  <vehicleEnvelope key="k"><vertex x="0" y="0"/><vertex x="6000" y="0"/><vertex x="6000" y="6000"/></vehicleEnvelope>
</point>
<point name="3" positionX="5000" positionY="0" positionZ="0">
  <vehicleEnvelope key="k"><vertex x="4000" y="0"/><vertex x="7000" y="0"/><vertex x="7000" y="1000"/></vehicleEnvelope>
</point>
<point name="2" positionX="5000" positionY="0" positionZ="4000"/>
<path name="bend" sourcePoint="1" destinationPoint="3" length="6000" maxVelocity="800" maxReverseVelocity="300" locked="0">
  <pathLayout connectionType="BEZIER"><controlPoint x="20" y="-40"/><controlPoint x="80" y="-40"/></pathLayout>
</path>
<path name="up" sourcePoint="3" destinationPoint="2" maxVelocity="1000" maxReverseVelocity="1000">
  <property name="tcs:routingCostReverse" value="Infinity"/>
</path>
<vehicle name="0" maxVelocity="700" envelopeKey="k"><boundingBox length="800" width="800" height="800"/></vehicle>
<location name="Dock &amp; bay" locked="false"><link point="2"/></location>
<block name="shaft" type="SINGLE_VEHICLE_ONLY"><member name="up"/><member name="3"/></block>
<visualLayout scaleX="50" scaleY="50"/>
</model>
